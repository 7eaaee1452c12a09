// The cases of Topics.

import { csv, Random, repeat, writeInput } from "./frame/generate.js";
import { growthTargets } from "./frame/growth.js";
import { inChromium, inLibrary, onCommandLine, type Run, type Task } from "./frame/measure.js";
import { type Case, runTable, whole } from "./frame/report.js";
import { besideTomotopy } from "./tomotopy.js";

const SIZES = [300, 3_000, 30_000];
/** The same at every size, so that ten times the documents are ten times the work. */
const TOPICS = 40;

type Shape = "plain" | "one text in half the rows" | "200 columns" | "long descriptions" | "one huge document";

interface Collections {
  name: string;
  /** Left, right and known. */
  files: [string, string, string];
}

/**
 * Left document `n` and right document `n` share a subject and a few rare words; a fifth of those matches are known.
 * A document has about 70 words, by Zipf's law.
 */
function collections(size: number, shape: Shape = "plain"): Collections {
  const random = new Random(size);
  const vocabulary = random.vocabulary(Math.round(300 * Math.sqrt(size)));
  const wordsOf = (count: number) => repeat(count, () => random.pick(vocabulary));
  const subjects = repeat(Math.round(Math.sqrt(size)), () => wordsOf(200));
  const pairs = repeat(size, () => ({ subject: random.pick(subjects), own: wordsOf(12), group: `Firm ${random.below(12)}` }));
  const extra = shape === "200 columns" ? repeat(195, (column) => `measure ${column}`) : [];
  const side = (side: string) => {
    const rows = pairs.map(({ subject, own, group }, row) => {
      const scale = shape === "long descriptions" ? 30 : shape === "one huge document" && row === 0 ? 15_000 : 1;
      const text = [random.phrase(vocabulary, 35 * scale), random.phrase(subject, 25 * scale), random.phrase(own, 6)].join(" ");
      const isRepeat = shape === "one text in half the rows" && row % 2 === 1;
      const words = isRepeat ? ["Untitled", "No description is available for this item"] : [random.phrase(subject, 4), text];
      return [String(row), ...words, group, String(2000 + random.below(20)), ...extra.map(() => String(random.below(1000)))];
    });
    return writeInput(`topics-${side}.csv`, csv(["id", "title", "text", "group", "year", ...extra], random.shuffled(rows)));
  };
  const known = csv(["left_id", "right_id"], repeat(size / 5, (pair) => [String(5 * pair), String(5 * pair)]));
  const name = `${whole(size)} x ${whole(size)}${shape === "plain" ? "" : `, ${shape}`}`;
  return { name, files: [side("left"), side("right"), writeInput("topics-known.csv", known)] };
}

/** Gives, by text and then with learning, the share of the unknown matches that are ranked first. */
const rank: Task<string[], number[]> = async ({ api, file, time }, paths) => {
  const [left, right, known] = await Promise.all(paths.map(async (path) => api.readTable(await file(path))));
  const byText = await time("rank all by text", () => api.matchDocuments(left!, right));
  const learned = await time("learn and rank all", () => api.matchDocuments(left!, right, { known }));
  const isFound = ({ leftId, rightId, rank }: (typeof learned.matches)[number]) => rank === 1 && leftId === rightId && Number(leftId) % 5 > 0;
  return [byText, learned].map(({ matches }) => matches.filter(isFound).length / (0.8 * left!.rowCount));
};

const fit: Task<{ files: string[]; topics: number }, null> = async ({ api, file, time }, { files, topics }) => {
  const [left, right, known] = await Promise.all(files.map(async (path) => api.readTable(await file(path))));
  const model = await time("fit and learn", () => api.fitTopics(left!, right, { known, topics }));
  await time("infer all", () => model.inferAll(left!));
  await time("first search", () => model.matches("1"));
  await time("ten more searches", () => Promise.all(Array.from({ length: 10 }, (_, id) => model.matches(String(2 + id)))));
  await time("compare", () => model.compare(["Firm 1", "Firm 2"]));
  const saved = await time("save", () => model.save());
  (await time("open", () => api.loadTopics(saved))).release();
  model.release();
  return null;
};

const found = ({ output }: Run<number[]>) => output.map((share) => share.toFixed(3)).join("; ");
const RANKING = "(quality: unknown matches ranked first, by text; with learning)";

async function rankSizes(): Promise<void> {
  const print = runTable(`Ranking all documents at three sizes ${RANKING}`);
  const runs = [];
  for (const size of SIZES) {
    const { name, files } = collections(size);
    const library = size === SIZES.at(-1) ? [await inChromium(rank, files)] : await inLibrary(rank, files);
    for (const run of library) print(name, run, { quality: found(run) });
    print(name, await onCommandLine("learn and rank all", ["match", files[0], files[1], "--known", files[2]]));
    runs.push(library[0]!);
  }
  growthTargets("Topics", runs);
}

async function fitSizes(): Promise<void> {
  const print = runTable(`Fitting and using ${TOPICS} topics at three sizes`);
  const runs = [];
  for (const size of SIZES) {
    const { name, files } = collections(size);
    runs.push(await inChromium(fit, { files, topics: TOPICS }, 2));
    print(name, runs.at(-1)!);
  }
  growthTargets("Topics", runs);
}

async function threads(): Promise<void> {
  const print = runTable("Fitting 200 topics and ranking by them, on the command line");
  const { name, files } = collections(10_000);
  const args = ["match", files[0], files[1], "--known", files[2], "--method", "cst", "--topics", "200"];
  const [one, two] = [await onCommandLine("match", args), await onCommandLine("match", args, 2)];
  print(name, one);
  print(name, two, { quality: one.output === two.output ? "The same output" : "**Other output**" });
}

async function shapes(): Promise<void> {
  const print = runTable(`Topics of awkward collections ${RANKING}`);
  const sizes: [Shape, number][] = [["one text in half the rows", 5_000], ["200 columns", 1_000], ["long descriptions", 300], ["one huge document", 1_000]];
  for (const [shape, size] of sizes) {
    const { name, files } = collections(size, shape);
    const ranked = await inChromium(rank, files, 1);
    print(name, ranked, { quality: found(ranked) });
    print(name, await inChromium(fit, { files, topics: TOPICS }, 1));
  }
}

export const topicCases: Case[] = [
  { name: "topics tomotopy", needsData: true, run: besideTomotopy },
  { name: "topics rank", run: rankSizes },
  { name: "topics fit", run: fitSizes },
  { name: "topics threads", run: threads },
  { name: "topics shapes", run: shapes },
];
