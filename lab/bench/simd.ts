// Times each job in Chromium, through the JavaScript API, with and without simd128. Run it as `cargo xtask bench`.
// The small inputs are the page's examples. The large ones need CROSSMATCH_DATA.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { chromium } from "playwright-core";
import sirv from "sirv";

import type * as Crossmatch from "../../pkg/types/src/index.js";

type Job = "fitTopics" | "link" | "linkGraphs" | "classifyColumns";

const RUNS = 3;
const examples = (...names: string[]) => names.map((name) => `examples/${name}`);
const data = (set: string, ...names: string[]) => names.map((name) => `${set}/${name}`);
const SMALL: [Job, string, string[]][] = [
  ["fitTopics", "vulnerabilities", examples("vulnerabilities.json", "weaknesses.json", "vulnerability-matches.json")],
  ["link", "airports", examples("airports-faa.csv", "airports-openflights.csv")],
  ["linkGraphs", "references", examples("references-full.json", "references-terse.json")],
  ["classifyColumns", "airports", examples("airports-faa.csv")],
];
const LARGE: typeof SMALL = [
  ["fitTopics", "product-patent", data("topics/product-patent", "left.jsonl.gz", "right.jsonl.gz", "matches.tsv")],
  ["link", "journal-abbreviations", data("linking/journal-abbreviations", "left.csv.gz", "right.csv.gz")],
  ["linkGraphs", "authors-aminer", data("linking/authors-aminer", "left.jsonl.gz", "right.jsonl.gz")],
  ["classifyColumns", "historical-50k", data("linking/historical-50k", "left.csv.gz")],
];

/** Runs in the page. Gives the rows read, and the best time in milliseconds; reading the files is not timed. */
async function time([build, job, files, runs]: readonly [string, Job, string[], number]): Promise<[number, number]> {
  const api = (await import(`/${build}/index.js`)) as typeof Crossmatch;
  const tables = await Promise.all(files.map(async (file) => api.readTable(await (await fetch(`/${file}`)).blob())));
  const [left, right, known] = tables as [Crossmatch.Table, Crossmatch.Table, Crossmatch.Table?];
  const run = {
    fitTopics: () => api.fitTopics(left, right, { known }),
    link: () => api.link(left, right),
    linkGraphs: () => api.linkGraphs(left, right),
    classifyColumns: () => api.classifyColumns(left),
  }[job];
  let best = Infinity;
  for (let turn = 0; turn < runs; turn++) {
    const start = performance.now();
    await run();
    best = Math.min(best, performance.now() - start);
  }
  api.release();
  return [left.rowCount + (right?.rowCount ?? 0), best];
}

const dataFolder = process.env.CROSSMATCH_DATA;
const folders = [process.argv[2]!, "dist", ...(dataFolder ? [dataFolder] : [])].map((folder) => sirv(folder, { dev: true }));
const server = createServer((request, response) => {
  const serve = (at: number): void => folders[at]?.(request, response, () => (folders[at + 1] ? serve(at + 1) : void response.end()));
  serve(0);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch({ executablePath: process.env.CROSSMATCH_BROWSER });
try {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/blank`);
  console.log("| Call | Input | Rows | simd128 | Scalar | Gain |\n|---|---|---|---|---|---|");
  for (const [job, name, files] of dataFolder ? [...SMALL, ...LARGE] : SMALL) {
    const [rows, simd] = await page.evaluate(time, ["simd", job, files, RUNS] as const);
    const [, scalar] = await page.evaluate(time, ["scalar", job, files, RUNS] as const);
    const [count, fast, slow] = [rows, simd, scalar].map((figure) => Math.round(figure).toLocaleString("en"));
    console.log(`| \`${job}\` | ${name} | ${count} | ${fast} ms | ${slow} ms | ${(scalar / simd).toFixed(2)}x |`);
  }
} finally {
  await browser.close();
  server.close();
}
