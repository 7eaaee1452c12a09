// Runs one contender in a process of its own, and gives its times, its peak memory and its output. Linux only.

import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";

import sirv from "sirv";

import type * as Crossmatch from "../../../pkg/types/src/index.js";
import { withBrowser } from "./browser.js";
import { python } from "./peers.js";
import { DATA, LIBRARY, PROGRAM, SCALAR_LIBRARY, WORK } from "./places.js";

/** In seconds. */
export interface Timing {
  wall: number;
  cpu: number;
}

export interface Run<Output = unknown> {
  contender: string;
  /** Every time that each step took, in order. The first is cold; the best of the others is warm. */
  steps: Record<string, Timing[]>;
  peakBytes: number;
  /** That of the last round. */
  output: Output;
}

/** What a task can use. */
export interface Bench {
  api: typeof Crossmatch;
  /** The file at an absolute path in the work or data folder, held in memory. */
  file: (path: string) => Promise<File>;
  time: <Value>(step: string, work: () => Value | Promise<Value>) => Promise<Value>;
}

/** It travels as its source text, so it can use nothing from outside but its arguments. Input and output are JSON. */
export type Task<Input, Output> = (bench: Bench, input: Input) => Promise<Output>;

/** Runs in the contender's process, and so travels as text too. */
async function drive<Input, Output>(
  task: Task<Input, Output>,
  [input, rounds, library]: [Input, number, string],
  read: (path: string) => Promise<BlobPart>,
  cpuSeconds: () => Promise<number>,
) {
  const steps: Run["steps"] = {};
  const bench: Bench = {
    api: (await import(library)) as typeof Crossmatch,
    file: async (path) => new File([await read(path)], path.slice(path.lastIndexOf("/") + 1)),
    time: async (step, work) => {
      const [cpu, start] = [await cpuSeconds(), performance.now()];
      const value = await work();
      (steps[step] ??= []).push({ wall: (performance.now() - start) / 1000, cpu: (await cpuSeconds()) - cpu });
      return value;
    },
  };
  let output = await task(bench, input);
  for (let round = 1; round < rounds; round++) output = await task(bench, input);
  return { steps, output };
}

/** Serves the library, the work folder and the data, each file at its absolute path. */
const serve: RequestListener = (request, response) => {
  const url = request.url!;
  const folder = [LIBRARY, WORK, DATA].find((folder) => folder && url.startsWith(`${encodeURI(folder)}/`));
  if (!folder) return void response.writeHead(url === "/" ? 200 : 404, { "content-type": "text/html" }).end();
  request.url = url.slice(encodeURI(folder).length);
  sirv(folder, { dev: true })(request, response);
};

/** In a tab of a new browser. CPU time and memory are those of the tab's process, which holds its workers. */
export async function inChromium<Input, Output>(task: Task<Input, Output>, input: Input, rounds = 3, library = LIBRARY): Promise<Run<Output>> {
  return withBrowser(serve, async (page, site, browser) => {
    const session = await browser.newBrowserCDPSession();
    const tabs = async () => (await session.send("SystemInfo.getProcessInfo")).processInfo.filter(({ type }) => type === "renderer");
    await page.exposeFunction("cpuSeconds", async () => (await tabs()).reduce((sum, { cpuTime }) => sum + cpuTime, 0));
    await page.goto(site);
    const settings = JSON.stringify([input, rounds, join(library, "index.js")]);
    const read = "async (path) => (await fetch(path)).arrayBuffer()";
    const json = await page.evaluate<string>(`(${String(drive)})(${String(task)}, ${settings}, ${read}, cpuSeconds).then(JSON.stringify)`);
    const statuses = await Promise.all((await tabs()).map(({ id }) => readFile(`/proc/${id}/status`, "utf8")));
    const peakBytes = 1024 * Math.max(...statuses.map((status) => Number(/VmHWM:\s*(\d+)/.exec(status)?.[1])));
    return { ...(JSON.parse(json) as Run<Output>), contender: library === LIBRARY ? "Chromium" : "Chromium, no SIMD", peakBytes };
  });
}

/** Runs a program under GNU time. */
async function spawn(command: string[], threads = 1) {
  const usage = join(WORK, "usage.txt");
  const env = { ...process.env, RAYON_NUM_THREADS: String(threads), OMP_NUM_THREADS: "1", PYTHONDONTWRITEBYTECODE: "1" };
  const start = performance.now();
  const { stdout } = await promisify(execFile)("time", ["--format=%U %S %M", `--output=${usage}`, ...command], { env, maxBuffer: Infinity });
  const wall = (performance.now() - start) / 1000;
  const [user, system, kilobytes] = (await readFile(usage, "utf8")).split(" ").map(Number) as [number, number, number];
  return { stdout, timing: { wall, cpu: user + system }, peakBytes: 1024 * kilobytes };
}

export async function inNode<Input, Output>(task: Task<Input, Output>, input: Input, rounds = 3): Promise<Run<Output>> {
  const script = join(WORK, "task.mjs");
  const settings = JSON.stringify([input, rounds, join(LIBRARY, "node.js")]);
  const cpuSeconds = "async () => { const { user, system } = process.cpuUsage(); return (user + system) / 1e6; }";
  const result = `await (${String(drive)})(${String(task)}, ${settings}, readFile, ${cpuSeconds})`;
  await writeFile(script, `import { readFile } from "node:fs/promises";\nconsole.log(JSON.stringify(${result}));`);
  const { stdout, peakBytes } = await spawn([process.execPath, script]);
  return { ...(JSON.parse(stdout) as Run<Output>), contender: "Node", peakBytes };
}

/** The task in Chromium, which comes first, and in Node. With `--scalar`, also in Chromium without simd128. */
export async function inLibrary<Input, Output>(task: Task<Input, Output>, input: Input, rounds = 3): Promise<[Run<Output>, ...Run<Output>[]]> {
  return [
    await inChromium(task, input, rounds),
    ...(SCALAR_LIBRARY ? [await inChromium(task, input, rounds, SCALAR_LIBRARY)] : []),
    await inNode(task, input, rounds),
  ];
}

/** One run of our command line, from start to exit, as the one step `step`. The output is what it printed. */
export async function onCommandLine(step: string, args: string[], threads = 1): Promise<Run<string>> {
  const { stdout, timing, peakBytes } = await spawn([PROGRAM, ...args], threads);
  return { contender: threads > 1 ? `Command line, ${threads} threads` : "Command line", steps: { [step]: [timing] }, peakBytes, output: stdout };
}

/** A script of lab/peers, which times itself with `timing.py`. */
export async function inPython<Output>(contender: string, script: string, input: unknown): Promise<Run<Output>> {
  const { stdout, peakBytes } = await spawn([python(), join("lab/peers", script), JSON.stringify(input)]);
  return { ...(JSON.parse(stdout.trimEnd().split("\n").at(-1)!) as Run<Output>), contender, peakBytes };
}
