// Times Crossmatch in Chromium, in Node and on the command line, beside its peers. Run it as `cargo xtask bench`.

import { cpus } from "node:os";

import { fileCases } from "./files.js";
import { DATA } from "./frame/places.js";
import { type Case, printTargets } from "./frame/report.js";
import { graphCases } from "./graphs.js";
import { linkCases } from "./links.js";
import { pageCases } from "./page.js";
import { setCases } from "./sets.js";
import { topicCases } from "./topics.js";

const cases: Case[] = [
  ...linkCases,
  ...graphCases,
  ...topicCases,
  ...setCases,
  ...fileCases,
  ...pageCases,
];

const words = process.argv.slice(2).filter((word) => !word.startsWith("--"));
const wordsOf = ({ name, isLarge }: Case) => [...name.split(" "), ...(isLarge ? ["large"] : [])];
const chosen = cases.filter((one) => words.every((word) => wordsOf(one).includes(word)) && (!one.isLarge || words.includes("large")));
if (chosen.length === 0) {
  console.error(`No case has those words. The cases are:\n${cases.map((one) => `  ${wordsOf(one).join(" ")}`).join("\n")}`);
  process.exit(2);
}

console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.version}. One worker or thread unless stated.`);
for (const { name, needsData, run } of chosen) {
  if (needsData && !DATA) {
    console.log(`\nSkipped "${name}": it needs CROSSMATCH_DATA.`);
    continue;
  }
  // One broken case should not cost the figures of the others.
  await run().catch((failure: unknown) => {
    console.error(`\n"${name}" failed:`, failure);
    process.exitCode = 1;
  });
}
printTargets();
