// The cases of academic graphs.

import { growthTargets } from "./frame/growth.js";
import { inChromium, inLibrary, onCommandLine, type Task } from "./frame/measure.js";
import { type Case, megabytes, runTable, target } from "./frame/report.js";
import { type Pair, plainRows, scored, twoTables } from "./link-inputs.js";

/** From the bytes of two files to the links. It gives those of the papers. */
const linkGraphs: Task<string[], Pair[]> = async ({ api, file, time }, paths) => {
  const [left, right] = (await Promise.all(paths.map(file))) as [File, File];
  const { links } = await time("linkGraphs", async () => api.linkGraphs(await api.readTable(left), await api.readTable(right)));
  return links.filter(({ type }) => type === "paper").map(({ leftId, rightId }) => [leftId, rightId]);
};

async function sizes(): Promise<void> {
  const print = runTable("Linking academic graphs at three sizes (quality: papers)");
  const runs = [];
  for (const size of [100, 1_000, 10_000]) {
    const { name, files, truth } = twoTables("papers", size);
    const [library, program] = [await inLibrary(linkGraphs, files, 2), await onCommandLine("linkGraphs", ["link-graphs", ...files])];
    const papers = plainRows(program.output).filter(([type]) => type === "paper");
    for (const run of [...library, { ...program, output: papers.map((row) => row.slice(1, 3) as Pair) }]) {
      print(name, run, { quality: scored(run.output, truth) });
    }
    runs.push(library[0]);
  }
  growthTargets("Graphs", runs);
}

async function hundredThousand(): Promise<void> {
  const print = runTable("Linking two large graphs (quality: papers)");
  const runs = [];
  for (const size of [10_000, 100_000]) {
    const { name, files, truth } = twoTables("papers", size);
    const run = await inChromium(linkGraphs, files, 1);
    print(name, run, { quality: scored(run.output, truth) });
    runs.push(run);
  }
  growthTargets("Graphs up to 100,000 papers", runs);
  const { peakBytes } = runs[1]!;
  target("Graphs: 100,000 papers a side in a tab under 2 GB", megabytes(peakBytes), peakBytes < 2e9);
}

export const graphCases: Case[] = [
  { name: "graphs sizes", run: sizes },
  { name: "graphs tab", isLarge: true, run: hundredThousand },
];
