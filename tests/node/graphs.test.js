import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { linkGraphs, openGraphLinkage } from "crossmatch";

import { native } from "./native.js";

const example = (name) => readFile(new URL(`../../dist/examples/references-${name}.json`, import.meta.url), "utf8");
const files = { "left.json": await example("full"), "right.json": await example("terse") };
const [left, right] = Object.values(files).map((text) => JSON.parse(text));

test("the example's papers link to their cut and lower-cased copies", async () => {
  const { links, stages } = await linkGraphs(left, right);
  assert.deepEqual(stages.map(({ type }) => type), ["venue", "paper", "author"]);
  const papers = links.filter(({ type }) => type === "paper");
  const isCopy = ({ leftId, rightId }) => left[leftId - 1].title.toLowerCase().startsWith(right[rightId - 1].title);
  assert.ok(papers.length >= 0.7 * left.length && papers.filter(isCopy).length >= 0.97 * papers.length);
});

// Vectors are learned during the job, so the platforms' last digits grow into small differences in probability.
test("wasm and native accept the same links, but for one in a hundred", async () => {
  const expected = JSON.parse(native(["link-graphs", "left.json", "right.json", "--json"], files));
  const key = (...parts) => parts.join("\n");
  const found = new Set((await linkGraphs(left, right)).links.map(({ type, leftId, rightId }) => key(type, leftId, rightId)));
  const common = expected.filter(({ type, left_id, right_id }) => found.has(key(type, left_id, right_id)));
  assert.ok(common.length >= 0.99 * Math.max(found.size, expected.length), `${common.length} of ${expected.length}`);
});

test("an open linkage lists and explains, and answers are final", async () => {
  const linkage = await openGraphLinkage(left, right);
  const [{ link }] = (await linkage.list({ type: "author", tab: "linked", offset: 0, count: 1 })).pairs;
  const { nodes } = await linkage.explain(link);
  assert.ok(nodes[0].name === link.leftId && nodes.some(({ type, isShared }) => type === "paper" && isShared));

  const { links } = await linkGraphs(left, right, { answers: [{ ...link, same: false }] });
  assert.ok(!links.some(({ leftId, rightId }) => leftId === link.leftId && rightId === link.rightId));
  await assert.rejects(linkGraphs([{ town: "Marrowby" }], right), { code: "invalid-input", message: /^left: expected papers/ });
});
