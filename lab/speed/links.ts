// The cases of Links.

import { readFileSync } from "node:fs";

import { growthTargets } from "./frame/growth.js";
import { inChromium, inLibrary, inPython, onCommandLine, type Run, type Task } from "./frame/measure.js";
import { npmPeer } from "./frame/peers.js";
import { dataFile } from "./frame/places.js";
import { type Case, cold, geometricMean, megabytes, runTable, speedUp, target, times, warm } from "./frame/report.js";
import { f1, type LinkInput, oneTable, type Pair, plainRows, scored, twoTables } from "./link-inputs.js";

const SPLINK_SETS = ["dblp-acm", "dblp-scholar", "abt-buy", "amazon-google", "walmart-amazon", "febrl4"];
const SIZES = [1_000, 10_000, 100_000];

/** From the bytes of two files to the links. */
const link: Task<string[], Pair[]> = async ({ api, file, time }, paths) => {
  const [left, right] = (await Promise.all(paths.map(file))) as [File, File];
  const { links } = await time("link", async () => api.link(await api.readTable(left), await api.readTable(right)));
  return links.map(({ leftId, rightId }) => [leftId, rightId]);
};

/** From the bytes of a file to each row's id and cluster. */
const dedupe: Task<string[], Pair[]> = async ({ api, file, time }, [path]) => {
  const table = await file(path!);
  const { rows } = await time("dedupe", async () => api.dedupe(await api.readTable(table)));
  return rows.map(({ id, cluster }) => [id, String(cluster)]);
};

/** A review step is what the page does after an answer: it learns, lists the links, and asks the next question. */
const review: Task<string[], null> = async ({ api, file, time }, paths) => {
  const [left, right] = await Promise.all(paths.map(async (path) => api.readTable(await file(path))));
  const linkage = await api.openLinkage([left!, right!]);
  const all = (await linkage.list("linked", { limit: 8 })).map(({ leftRow, rightRow }) => ({ leftRow: leftRow!, rightRow: rightRow!, same: true }));
  for (let count = 1; count <= all.length; count++) {
    const answers = all.slice(0, count);
    await time("one review step", async () => [await linkage.decide({ answers }), await linkage.list("linked"), await linkage.nextQuestion()]);
  }
  for (let round = 0; round < 3; round++) await time("export", () => linkage.export("joined", "csv"));
  linkage.close();
  return null;
};

/** Gives each left title its nearest right title. Reading the files is not timed. */
const levenshtein: Task<{ files: string[]; module: string }, Pair[]> = async ({ file, time }, { files, module }) => {
  const { closest } = (await import(module)) as { closest: (text: string, among: string[]) => string };
  const read = async (path: string) => (await (await file(path)).text()).trim().split("\n").slice(1).map((line) => line.split(",") as Pair);
  const [left, right] = [await read(files[0]!), new Map((await read(files[1]!)).map(([id, title]) => [title, id]))];
  const titles = [...right.keys()];
  return time("link", () => left.map(([id, title]): Pair => [id, right.get(closest(title, titles))!]));
};

async function linkOnCommandLine(files: string[], threads = 1): Promise<Run<Pair[]>> {
  const run = await onCommandLine("link", ["link", ...files], threads);
  return { ...run, output: plainRows(run.output).map((row) => row.slice(2, 4) as Pair) };
}

/** Links in every interface, prints the runs, and gives the one in Chromium. */
async function linkEverywhere(print: ReturnType<typeof runTable>, { name, files, truth }: LinkInput, rounds: number, peer?: Run): Promise<Run> {
  const runs = await inLibrary(link, files, rounds);
  for (const run of [...runs, await linkOnCommandLine(files)]) print(name, run, { quality: scored(run.output, truth), peer });
  return runs[0];
}

function pairsWithinClusters(rows: Pair[]): Pair[] {
  const clusters = new Map<string, string[]>();
  return rows.flatMap(([id, cluster]) => {
    const earlier = clusters.get(cluster) ?? [];
    clusters.set(cluster, [...earlier, id]);
    return earlier.map((other): Pair => [other, id]);
  });
}

async function besideSplink(): Promise<void> {
  const print = runTable("Linking two tables, beside Splink");
  const contests: [Run, Run][] = [];
  for (const set of SPLINK_SETS) {
    const files = ["left", "right"].map((side) => dataFile("linking", set, `${side}.csv.gz`));
    const truth = plainRows(readFileSync(dataFile("linking", set, "matches.csv"), "utf8")) as Pair[];
    const peer = await inPython<Pair[][]>("Splink", "splink_link.py", { set, files, runs: 1 });
    print(set, peer, { quality: `F1 ${Math.max(...peer.output.map((found) => f1(found, truth))).toFixed(1)} at its best cut` });
    contests.push([await linkEverywhere(print, { name: set, files, truth }, 3, peer), peer]);
  }
  const [first, later] = [cold, warm].map((when) => contests.map(([ours, peer]) => speedUp(ours, peer, "link", when))) as [number[], number[]];
  const both = (show: (ratios: number[]) => string) => `${show(later)} (cold: ${show(first)})`;
  target("Links: 2x Splink on each of six sets", both((ratios) => ratios.map(times).join("; ")), Math.min(...later) >= 2);
  target("Links: 10x Splink, geometric mean", both((ratios) => times(geometricMean(ratios))), geometricMean(later) >= 10);
}

async function titles(): Promise<void> {
  const print = runTable("Linking titles with three typos each, beside fastest-levenshtein and RapidFuzz");
  const input = twoTables("titles", 2_500, 1);
  const { name, files, truth } = input;
  const peer = { ...(await inChromium(levenshtein, { files, module: npmPeer("fastest-levenshtein/esm/mod.js") }, 1)), contender: "fastest-levenshtein, Chromium" };
  print(name, peer, { quality: scored(peer.output, truth) });
  const rapidFuzz = await inPython<Pair[]>("RapidFuzz", "rapidfuzz_titles.py", { files, runs: 3 });
  const rightIds = plainRows(readFileSync(files[1]!, "utf8")).map(([id]) => id!);
  print(name, rapidFuzz, { quality: scored(rapidFuzz.output.map(([id, row]) => [id, rightIds[Number(row)]!]), truth), peer });
  const ours = await linkEverywhere(print, input, 5, peer);
  const ratio = speedUp(ours, peer, "link");
  const remarks = `cold: ${times(speedUp(ours, peer, "link", cold))}; against RapidFuzz: ${times(speedUp(ours, rapidFuzz, "link"))}`;
  target("Titles: 30x fastest-levenshtein", `${times(ratio)} (${remarks})`, ratio >= 30);
}

async function linkSizes(): Promise<void> {
  const print = runTable("Linking at three sizes");
  const runs = [];
  for (const size of SIZES) runs.push(await linkEverywhere(print, twoTables("people", size), 2));
  growthTargets("Links", runs);
  // A tab that links once: a second round would add the first one's garbage.
  const { peakBytes } = await inChromium(link, twoTables("people", 100_000).files, 1);
  target("Links: 100,000 x 100,000 rows in a tab under 1 GB", megabytes(peakBytes), peakBytes < 1e9);
}

async function dedupeSizes(): Promise<void> {
  const print = runTable("De-duplicating at three sizes");
  const runs = [];
  for (const size of SIZES) {
    const { name, files, truth } = oneTable("people", size);
    const [library, program] = [await inLibrary(dedupe, files, 2), await onCommandLine("dedupe", ["dedupe", ...files])];
    for (const run of [...library, { ...program, output: plainRows(program.output).map((row) => row.slice(1) as Pair) }]) {
      print(name, run, { quality: scored(pairsWithinClusters(run.output), truth) });
    }
    runs.push(library[0]);
  }
  growthTargets("Links", runs);
}

async function reviewSizes(): Promise<void> {
  const print = runTable("Reviewing and exporting at three sizes");
  const runs = [];
  for (const size of SIZES) {
    const { name, files } = twoTables("people", size);
    runs.push(await inChromium(review, files, 1));
    print(name, runs.at(-1)!);
  }
  growthTargets("Links", runs);
}

async function shapes(): Promise<void> {
  const print = runTable("Linking awkward tables");
  for (const shape of ["one name in half the rows", "200 columns", "long descriptions"] as const) {
    await linkEverywhere(print, twoTables(shape, 5_000), 2);
  }
}

async function million(): Promise<void> {
  const print = runTable("Linking a million rows a side");
  const { name, files, truth } = twoTables("people", 1_000_000);
  const [one, two] = [await linkOnCommandLine(files, 1), await linkOnCommandLine(files, 2)];
  for (const run of [one, two]) print(name, run, { quality: scored(run.output, truth) });
  const [peak, gain] = [Math.max(one.peakBytes, two.peakBytes), cold(one, "link").wall / cold(two, "link").wall];
  target("Links: 1M x 1M rows on the command line under 8 GB", megabytes(peak), peak < 8e9);
  target("Links: 1M x 1M rows 1.6x faster on two threads", `${gain.toFixed(2)}x`, gain >= 1.6);
}

export const linkCases: Case[] = [
  { name: "links splink", needsData: true, run: besideSplink },
  { name: "links titles", run: titles },
  { name: "links sizes", run: linkSizes },
  { name: "links dedupe", run: dedupeSizes },
  { name: "links review", run: reviewSizes },
  { name: "links shapes", run: shapes },
  { name: "links million", isLarge: true, run: million },
];
