// Fitting and inferring topics beside tomotopy, on the same words, at the same number of topics.

import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

import { csv, Random, repeat, writeInput } from "./frame/generate.js";
import { inChromium, inPython, type Task } from "./frame/measure.js";
import { dataFile } from "./frame/places.js";
import { cold, megabytes, seconds, table, target, times, warm, whole } from "./frame/report.js";
import { type Split, Topics, type WordRows } from "./perplexity.js";

const SETS = [
  { set: "product-patent", file: "right.jsonl.gz", topics: 50 },
  { set: "libreoffice-en-zh", file: "left.jsonl.gz", topics: 30 },
];
/** The example in tomotopy's documentation trains for 100 iterations, and its `infer` runs 100 by default. */
const ADVISED = 100;
const TRAINING = [10, 20, 30, 50, 70, ADVISED, 150, 200];
const INFERENCE = [2, 5, 10, 20, ADVISED];
const WAYS = ["apart", "together"];

/** Holds out one document in six. Drops the words that are in under three training documents or in over a fifth. */
function splitOf(set: string, file: string): Split {
  const lines = gunzipSync(readFileSync(dataFile("topics", set, file))).toString().trimEnd().split("\n");
  const documents = new Random(1).shuffled(lines).map((line) => {
    const { title = "", text = "" } = JSON.parse(line) as { title?: string; text?: string };
    // With a digit at its end, a word passes our stemmer and stop words unchanged.
    return (`${title} ${text}`.toLowerCase().match(/[a-z]{3,40}/g) ?? []).map((word) => `${word}0`);
  });
  const test = documents.splice(0, Math.floor(documents.length / 6));
  const holders = new Map<string, number>();
  for (const word of documents.flatMap((words) => [...new Set(words)])) holders.set(word, (holders.get(word) ?? 0) + 1);
  const isKept = (word: string) => holders.get(word)! >= 3 && holders.get(word)! <= documents.length / 5;
  const kept = (all: string[][]) => all.map((words) => words.filter(isKept)).filter((words) => words.length >= 2);
  const halves = (parity: number) => kept(test).map((words) => words.filter((_, at) => at % 2 === parity));
  return { training: kept(documents), seen: halves(0), hidden: halves(1) };
}

interface Fitted {
  /** The first part of the model file, as base 64. */
  model: string;
  /** For each new document, pairs of a topic and its share. */
  shares: [number, number][][];
}

const fitAndInfer: Task<{ training: string; seen: string; topics: number }, Fitted> = async ({ api, file, time }, job) => {
  const [training, seen] = [await api.readTable(await file(job.training)), await api.readTable(await file(job.seen))];
  const model = await time("fit", () => api.fitTopics(training, null, { topics: job.topics }));
  const { documents } = await time("infer", () => model.inferAll(seen));
  const published = (await model.publish({ text: true })).model;
  model.release();
  return {
    model: btoa(Array.from(published, (byte) => String.fromCharCode(byte)).join("")),
    shares: documents.map(({ topics }) => topics.map(({ id, share }) => [id, share])),
  };
};

/** Each word's count in each topic, from a model file. */
function countsIn(file: Buffer, topics: number): WordRows {
  const start = 8 + file.readUInt32LE(0);
  const header = JSON.parse(file.subarray(8, start).toString()) as Record<string, { data_offsets: [number, number] }>;
  const part = (name: string) => file.subarray(...header[name]!.data_offsets.map((offset) => start + offset));
  const [lengths, columns, values] = [part("words.left.lengths"), part("words.left.columns"), part("words.left.values")];
  // Counts are positive, normal 16-bit floats.
  const half = (bits: number) => 2 ** ((bits >> 10) - 15) * (1 + (bits & 1023) / 1024);
  let entry = 0;
  const rowOf = (word: number) => {
    const row = new Float32Array(topics);
    for (const end = entry + lengths.readUInt32LE(4 * word); entry < end; entry++) {
      row[columns.readUInt16LE(2 * entry)] = half(values.readUInt16LE(2 * entry));
    }
    return row;
  };
  return new Map((JSON.parse(part("words").toString()) as string[]).map((word, at) => [word, rowOf(at)]));
}

function rowsIn(path: string, width: number): Float32Array[] {
  const values = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
  return repeat(values.length / width, (row) => values.subarray(row * width, (row + 1) * width));
}

interface Point {
  iterations: number;
  way?: string;
  time: number;
  perplexity: number;
}

/** The time of the quickest of these runs, or infinity if there is none. */
const quickest = (points: Point[]) => Math.min(...points.map(({ time }) => time));

const comingNear = (points: Point[], perplexity: number) => points.filter((point) => point.perplexity <= 1.01 * perplexity);

export async function besideTomotopy(): Promise<void> {
  const print = table("Topics beside tomotopy", ["Input", "Step", "Contender", "Time", "Peak memory", "Held-out perplexity"]);
  for (const { set, file, topics } of SETS) {
    const split = splitOf(set, file);
    const input = `${set}: ${whole(split.training.flat().length)} words, ${topics} topics`;
    const texts = (name: "training" | "seen") => writeInput(`lda-${name}.csv`, csv(["text"], split[name].map((words) => [words.join(" ")])));
    const ours = await inChromium(fitAndInfer, { training: texts("training"), seen: texts("seen"), topics });
    const ourTopics = new Topics(split, topics, countsIn(Buffer.from(ours.output.model, "base64"), topics));
    const dense = (pairs: [number, number][]) => repeat(topics, (topic) => pairs.find(([id]) => id === topic)?.[1] ?? 0);
    const reached = { fit: ourTopics.perplexity(), infer: ourTopics.perplexityWith(ours.output.shares.map(dense)) };

    const out = writeInput("lda-words.json", JSON.stringify(split));
    const peer = await inPython<string[]>("tomotopy", "tomotopy_lda.py", { words: out, out, topics, training: TRAINING, inference: INFERENCE, ways: WAYS });
    const topicsAfter = (iterations: number) =>
      new Topics(split, topics, new Map(rowsIn(`${out}-counts-${iterations}`, topics).map((row, word) => [peer.output[word]!, row])));
    let elapsed = cold(peer, "add documents").wall;
    const lastTopics = topicsAfter(TRAINING.at(-1)!);
    const points: Record<"fit" | "infer", Point[]> = {
      fit: TRAINING.map((iterations) => ({
        iterations,
        time: (elapsed += cold(peer, `train to ${iterations}`).wall),
        perplexity: topicsAfter(iterations).perplexity(),
      })),
      infer: WAYS.flatMap((way) =>
        INFERENCE.map((iterations) => ({
          iterations,
          way,
          time: cold(peer, `infer ${way}, ${iterations}`).wall,
          perplexity: lastTopics.perplexityWith(rowsIn(`${out}-shares-${way}-${iterations}`, topics)),
        })),
      ),
    };

    for (const [step, least] of [["fit", 1], ["infer", 5]] as const) {
      for (const { iterations, way, time, perplexity } of points[step]) {
        print(input, step, `tomotopy, ${iterations} iterations${way ? `, ${way}` : ""}`, seconds(time), megabytes(peer.peakBytes), perplexity.toFixed(1));
      }
      const ourTimes = [cold(ours, step).wall, warm(ours, step).wall];
      print(input, step, "Chromium: cold; warm", ourTimes.map(seconds).join("; "), megabytes(ours.peakBytes), reached[step].toFixed(1));
      const against = (time: number) => ourTimes.map((ours) => times(time / ours)).join("; ");
      const [equal, advisedRuns] = [comingNear(points[step], reached[step]), points[step].filter(({ iterations }) => iterations === ADVISED)];
      const time = quickest(equal.length > 0 ? equal : advisedRuns);
      let measured = against(time);
      if (equal.length === 0) {
        const best = Math.min(...points[step].map(({ perplexity }) => perplexity));
        const plateau = against(quickest(comingNear(points[step], best)));
        measured += ` against ${ADVISED} iterations, as it never comes within 1% of ours; ${plateau} against its quickest run near its own best`;
      }
      target(`Topics, ${set}: ${step} ${least}x tomotopy at equal perplexity (cold; warm)`, measured, time / ourTimes[1]! >= least);
      const advised = Math.min(...advisedRuns.map(({ perplexity }) => perplexity));
      const perplexities = `${reached[step].toFixed(1)} against ${advised.toFixed(1)}`;
      target(`Topics, ${set}: ${step} to the perplexity of tomotopy's ${ADVISED} iterations`, perplexities, reached[step] <= advised);
    }
  }
}
