// The cases of reading and writing files, and of the crossing between the page and a worker.

import { gzipSync } from "node:zlib";

import { csv, Random, repeat, writeInput } from "./frame/generate.js";
import { growthTargets } from "./frame/growth.js";
import { inChromium, inNode, onCommandLine, type Task } from "./frame/measure.js";
import { type Case, megabytes, runTable, target, whole } from "./frame/report.js";

const COLUMNS = ["id", "name", "town", "joined", "amount", "remark"];

function people(count: number, remarkWords = 6): string[][] {
  const random = new Random(count);
  const words = random.vocabulary(5_000).map((word, at) => (at % 20 === 0 ? `${word}é` : word));
  return repeat(count, (row) => {
    const [date, amount] = [`20${10 + random.below(15)}-0${1 + random.below(9)}-1${random.below(10)}`, (random.next() * 900).toFixed(2)];
    return [String(row), `${random.pick(words)}, ${random.pick(words)}`, random.pickCommon(words), date, amount, random.phrase(words, remarkWords)];
  });
}

/** A file of these rows in each format, by the step that reads it. The task writes the workbook itself. */
function inEachFormat(rows: string[][]): Record<string, string> {
  const records = rows.map((row) => JSON.stringify(Object.fromEntries(row.map((cell, at) => [COLUMNS[at]!, cell]))));
  const tagged = (tag: string, cells: string[]) => `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join("")}</tr>\n`;
  const text = csv(COLUMNS, rows);
  return {
    "read CSV": writeInput("people.csv", text),
    "read Windows-1252 CSV": writeInput("people-1252.csv", Buffer.from(text, "latin1")),
    "read gzipped CSV": writeInput("people.csv.gz", gzipSync(text)),
    "read JSON": writeInput("people.json", `[${records.join(",")}]`),
    "read JSON Lines": writeInput("people.jsonl", records.join("\n")),
    "read HTML": writeInput("people.html", `<table>${tagged("th", COLUMNS)}${rows.map((row) => tagged("td", row)).join("")}</table>`),
  };
}

const readAndWrite: Task<Record<string, string>, null> = async ({ api, file, time }, paths) => {
  const tables = [];
  for (const [step, path] of Object.entries(paths)) {
    const given = await file(path);
    tables.push(await time(step, () => api.readTable(given)));
  }
  const table = tables[0]!;
  await time("write CSV", () => api.writeTable(table, "csv"));
  await time("write JSON", () => api.writeTable(table, "json"));
  const workbook = await time("write xlsx", () => api.writeTable(table, "xlsx"));
  tables.push(await time("read xlsx", () => api.readTable(workbook)));
  if (tables.some(({ rowCount }) => rowCount !== table.rowCount)) throw new Error("The formats gave different tables");

  const text = await file(paths["read CSV"]!);
  const rows = await time("read CSV, and make its rows arrays", async () => (await api.readTable(text)).rows);
  const objects = rows.map((row) => Object.fromEntries(row.map((cell, at) => [table.columns[at]!, cell])));
  await time("objects into a worker, and CSV back", () => api.writeTable(objects, "csv"));
  return null;
};

async function formats(): Promise<void> {
  const print = runTable("Reading and writing six columns at three sizes");
  const runs = [];
  for (const size of [1_000, 10_000, 100_000]) {
    const paths = inEachFormat(people(size));
    runs.push(await inChromium(readAndWrite, paths, 2));
    print(`${whole(size)} rows`, runs.at(-1)!);
    print(`${whole(size)} rows`, await onCommandLine("read and write CSV", ["read", paths["read CSV"]!]));
  }
  growthTargets("Files", runs);
}

/** Gives the numbers of rows and columns. */
const readWhole: Task<string, number[]> = async ({ api, file, time }, path) => {
  const given = await file(path);
  const table = await time("read CSV", () => api.readTable(given));
  await time("write CSV", () => api.writeTable(table, "csv"));
  return [table.rowCount, table.columns.length];
};

async function largest(): Promise<void> {
  const print = runTable("The largest files that must work");
  const random = new Random(1);
  const wide = repeat(1_000, (column) => `measure ${column}`);
  const shapes = [
    { columns: COLUMNS, block: people(10_000, 22), copies: 100 },
    { columns: wide, block: repeat(100, () => wide.map(() => String(random.below(1000)))), copies: 520 },
  ];
  for (const { columns, block, copies } of shapes) {
    const body = Buffer.from(csv(block[0]!, block.slice(1)));
    const bytes = Buffer.concat([Buffer.from(csv(columns, [])), ...repeat(copies, () => body)]);
    const [path, size] = [writeInput("largest.csv", bytes), [block.length * copies, columns.length]];
    const name = `${size.map(whole).join(" x ")}, ${megabytes(bytes.length)}`;
    const runs = [await inChromium(readWhole, path, 1), await inNode(readWhole, path, 1)];
    for (const run of runs) print(name, run);
    target(`Files: ${name} is read whole in a tab`, megabytes(runs[0]!.peakBytes), runs.every(({ output }) => String(output) === String(size)));
  }
}

export const fileCases: Case[] = [
  { name: "files formats", run: formats },
  { name: "files largest", run: largest },
];
