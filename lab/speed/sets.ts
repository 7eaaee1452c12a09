// The cases of Sets.

import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { csv, Random, repeat, writeInput } from "./frame/generate.js";
import { growthTargets } from "./frame/growth.js";
import { inChromium, inLibrary, onCommandLine, type Task } from "./frame/measure.js";
import { npmPeer } from "./frame/peers.js";
import { WORK } from "./frame/places.js";
import { type Case, cold, megabytes, runTable, seconds, table, target, times, warm, whole } from "./frame/report.js";

const MODEL = "Xenova/all-MiniLM-L6-v2";
const MODEL_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model_quantized.onnx"];
/** Its speed does not depend on the size of a table, so it is given only this many cells. */
const PEER_CELLS = 640;
/** Each cell of this many rows is scored against its column's class. Later rows only help to choose the class. */
const SCORED_ROWS = 1_000;
const KINDS = ["$ Regional Airport", "$ River", "$ Memorial Hospital", "University of $", "$ Castle", "$ High School", "$ Stadium", "$ Museum"];

/** Invented names, which the pack does not list, so that every one goes through the spelling network. */
function namer(seed: number): (column: number) => string {
  const random = new Random(seed);
  const words = random.vocabulary(20_000).map((word) => word[0]!.toUpperCase() + word.slice(1));
  return (column) => KINDS[column % KINDS.length]!.replace("$", `${random.pick(words)} ${random.pick(words)}`);
}

function namesTable(rows: number, columns: number): { path: string; cells: string[][] } {
  const name = namer(rows);
  const cells = repeat(rows, () => repeat(columns, name));
  return { cells, path: writeInput("names.csv", csv(repeat(columns, (column) => `name ${column + 1}`), cells)) };
}

/** Gives the columns whose cells were scored by the pack. */
const classify: Task<string, number[]> = async ({ api, file, time }, path) => {
  const table = await api.readTable(await file(path));
  const { columns } = await time("classify", () => api.classifyColumns(table));
  return columns.filter(({ kind }) => kind === "entity").map(({ index }) => index);
};

async function downloadModel(): Promise<string> {
  const folder = join(WORK, "models");
  for (const name of MODEL_FILES.filter((name) => !existsSync(join(folder, MODEL, name)))) {
    const [response, path] = [await fetch(`https://huggingface.co/${MODEL}/resolve/main/${name}`), join(folder, MODEL, name)];
    if (!response.ok) throw new Error(`Could not download ${response.url}: ${response.status}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.part`, new Uint8Array(await response.arrayBuffer()));
    renameSync(`${path}.part`, path);
  }
  return folder;
}

interface Transformers {
  env: { backends: { onnx: { wasm: object } } };
  pipeline: (task: string, model: string, options: object) => Promise<(texts: string[], options: object) => Promise<unknown>>;
}

/** Only embeds the cells. Comparing the vectors with those of classes would come on top. */
const embed: Task<{ cells: string[]; module: string; runtime: string; models: string; model: string }, null> = async ({ time }, job) => {
  const { env, pipeline } = (await import(job.module)) as Transformers;
  Object.assign(env, { allowRemoteModels: false, allowLocalModels: true, localModelPath: job.models, useBrowserCache: false });
  Object.assign(env.backends.onnx.wasm, { numThreads: 1, wasmPaths: { mjs: `${job.runtime}.mjs`, wasm: `${job.runtime}.wasm` } });
  const extract = await time("load", () => pipeline("feature-extraction", job.model, { dtype: "q8", device: "wasm" }));
  for (let round = 0; round < 2; round++) {
    await time("embed", async () => {
      for (let first = 0; first < job.cells.length; first += 32) {
        await extract(job.cells.slice(first, first + 32), { pooling: "mean", normalize: true });
      }
    });
  }
  return null;
};

async function besideTransformers(): Promise<void> {
  const columns = ["Input", "Contender", "Distinct cells scored", "Cold", "Warm", "Cells a second, warm", "Against the peer: cold; warm", "Peak memory"];
  const print = table("Classifying cells beside transformers.js with MiniLM", columns);
  // Column by column, so that a batch needs little padding.
  const sample = namesTable(PEER_CELLS / KINDS.length, KINDS.length).cells;
  const cells = KINDS.flatMap((_, column) => sample.map((row) => row[column]!));
  const [module, runtime] = [npmPeer("@huggingface/transformers/dist/transformers.min.js"), npmPeer("onnxruntime-web/dist/ort-wasm-simd-threaded")];
  const peer = await inChromium(embed, { cells, module, runtime, models: await downloadModel(), model: MODEL }, 1);
  const [loading, rate] = [cold(peer, "load").wall, cells.length / warm(peer, "embed").wall];
  const peerTimes = [loading + cold(peer, "embed").wall, warm(peer, "embed").wall].map(seconds);
  print(`${cells.length} names`, "transformers.js, Chromium", whole(cells.length), ...peerTimes, whole(rate), "", megabytes(peer.peakBytes));

  for (const [rows, width] of [[100, 8], [SCORED_ROWS, 8], [SCORED_ROWS, 64]] as const) {
    const { path, cells } = namesTable(rows, width);
    const input = `${whole(rows)} x ${width} names`;
    for (const run of await inLibrary(classify, path, 8)) {
      const scored = new Set(run.output.flatMap((column) => cells.map((row) => row[column]))).size;
      const [first, later] = [cold(run, "classify").wall, warm(run, "classify").wall];
      const ratios = [(loading + scored / rate) / first, scored / rate / later];
      const shown = ratios.map(times).join("; ");
      print(input, run.contender, whole(scored), seconds(first), seconds(later), whole(scored / later), shown, megabytes(run.peakBytes));
      if (run.contender === "Chromium") target(`Sets, ${input}: 500x transformers.js when warm (cold; warm)`, shown, ratios[1]! >= 500);
    }
  }
}

const everything: Task<{ table: string; lists: string; seeds: string[] }, null> = async ({ api, file, time }, job) => {
  const [table, lists] = [await api.readTable(await file(job.table)), await api.readTable(await file(job.lists))];
  await time("classify", () => api.classifyColumns(table));
  await time("list new names", () => api.completePack(table));
  const pack = await time("compile a pack", () => api.compilePack([lists]));
  await time("expand from that pack", () => api.expandSet(job.seeds, { pack, builtIn: false }));
  return null;
};

/** A row of a name, a date, a price, an address, a category and a code. */
function mixedRows(count: number, change: (row: string[], index: number) => string[] = (row) => row): string[][] {
  const [random, name] = [new Random(count), namer(count)];
  const words = random.vocabulary(2_000);
  return repeat(count, (index) => {
    const [date, price] = [`20${10 + random.below(15)}-0${1 + random.below(9)}-1${random.below(10)}`, `$${(random.next() * 900).toFixed(2)}`];
    return change([name(0), date, price, `${random.pick(words)}${index}@example.org`, words[random.below(6)]!, `KX-${index}`], index);
  });
}
const MIXED = ["airport", "opened", "fee", "contact", "status", "code"];

async function sizes(): Promise<void> {
  const print = runTable("Sets at three sizes");
  const runs = [];
  for (const size of [1_000, 10_000, 100_000]) {
    const rows = mixedRows(size);
    const lists = writeInput("lists.csv", csv(["name", "class"], rows.map(([name], row) => [name!, `class ${row % 20}`])));
    const job = { table: writeInput("mixed.csv", csv(MIXED, rows)), lists, seeds: [rows[0]![0]!, rows[20]![0]!] };
    runs.push(await inChromium(everything, job, 2));
    print(`${whole(size)} rows`, runs.at(-1)!);
    print(`${whole(size)} rows`, await onCommandLine("classify", ["columns", job.table]));
  }
  growthTargets("Sets", runs);
}

const expand: Task<string[], string[]> = async ({ api, time }, seeds) => {
  const { suggestions } = await time("expand", () => api.expandSet(seeds));
  return suggestions.slice(0, 3).map(({ name }) => name);
};

async function expansion(): Promise<void> {
  const print = runTable("Expanding a set from the built-in pack (quality: the first suggestions)");
  const seeds = ["France", "Japan", "Brazil"];
  for (const run of await inLibrary(expand, seeds)) print(seeds.join(", "), run, { quality: run.output.join(", ") });
  print(seeds.join(", "), await onCommandLine("expand", ["expand", ...seeds]));
}

async function shapes(): Promise<void> {
  const print = runTable("Classifying awkward tables");
  const random = new Random(1);
  const words = random.vocabulary(5_000);
  const tables: Record<string, string[][]> = {
    "50,000 rows, one name in half": mixedRows(50_000, (row, index) => (index % 2 ? ["Unnamed Airport", ...row.slice(1)] : row)),
    "2,000 rows, 204 columns": mixedRows(2_000, (row) => repeat(34, () => row).flat()),
    "2,000 rows, long descriptions": mixedRows(2_000, (row) => [...row, random.phrase(words, 600)]),
    "2,000 rows, one cell of 5 MB": mixedRows(2_000, (row, index) => [...row, random.phrase(words, index === 0 ? 600_000 : 5)]),
  };
  for (const [name, rows] of Object.entries(tables)) {
    const columns = rows[0]!.map((_, column) => `${MIXED[column % MIXED.length]} ${column}`);
    print(name, await inChromium(classify, writeInput("awkward.csv", csv(columns, rows)), 2));
  }
}

export const setCases: Case[] = [
  { name: "sets transformers", run: besideTransformers },
  { name: "sets sizes", run: sizes },
  { name: "sets expand", run: expansion },
  { name: "sets shapes", run: shapes },
];
