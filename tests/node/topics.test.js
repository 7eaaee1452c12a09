import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { fitTopics, loadTopics, matchDocuments, readTexts, release } from "crossmatch";

import { inventedDocuments, subjectOf } from "./documents.js";
import { native, TOLERANCE } from "./native.js";

const { products, patents, known } = inventedDocuments();
const files = { "left.json": JSON.stringify(products), "right.json": JSON.stringify(patents), "known.json": JSON.stringify(known) };

test("a fitted model infers, matches and compares", async () => {
  const stages = new Set();
  const model = await fitTopics(products, patents, { known, topics: 6, onProgress: ({ stage }) => stages.add(stage) });
  assert.ok(stages.has("Finding topics"));

  const { topics } = await model.infer("a teapot that whistles");
  assert.ok(model.topics[topics[0].id].rightTerms.includes("thermostat"));
  for (const query of ["item-61", "Item 61", "my commute on a saddle"]) {
    const { matches } = await model.matches(query, { top: 3 });
    assert.deepEqual(matches.map(({ rightId }) => subjectOf(rightId)), [1, 1, 1]);
  }
  const { axes, groups } = await model.compare(["Quillon", "Tessel"], { topics: [topics[0].id] });
  assert.deepEqual([axes.length, groups[0].name, groups[0].counts, groups[1].counts], [1, "Quillon", [20], [0]]);
});

test("wasm and native rank alike by every method", async () => {
  for (const method of ["blend", "cst", "cst-vem"]) {
    const expected = JSON.parse(native(["match", "left.json", "right.json", "--known", "known.json", "--method", method, "--json"], files));
    const { matches } = await matchDocuments(products, patents, { known, method });
    assert.equal(matches.length, expected.length);
    matches.forEach(({ leftId, rightId, score }, at) => {
      assert.deepEqual([leftId, subjectOf(rightId)], [expected[at].left_id, subjectOf(expected[at].right_id)]);
      assert.ok(Math.abs(score - expected[at].score) <= TOLERANCE * Math.max(1, score), `${method}: ${score}, ${expected[at].score}`);
    });
  }
});

test("inferring a table gives each row what inferring its text gives", async () => {
  const model = await fitTopics(products, patents, { known, topics: 6 });
  const rows = [{ id: "a", text: "a teapot and a saddle" }, { id: "b", text: "qqq" }, { id: "c", text: "my commute" }];
  const { documents, notes } = await model.inferAll(rows);
  assert.deepEqual(documents, await Promise.all(rows.map(async ({ id, text }) => ({ id, ...(await model.infer(text)) }))));
  assert.deepEqual(documents.map(({ topics }) => topics.length > 0), [true, false, true]);
  assert.match(notes.at(-1), /no word is known to the model in b/);
});

test("all matches have their ranks, and say whether they are accepted only in one-to-one mode", async () => {
  const pairs = (side) => ["red kettle", "blue tent", "green saddle"].map((text, at) => ({ id: side + at, text: `${text} ${side}ware sale` }));
  for (const oneToOne of [false, true]) {
    const { matches } = await (await fitTopics(pairs("left"), pairs("right"), { oneToOne })).matchAll({ top: 2 });
    assert.deepEqual(matches.map(({ leftId, rank }) => leftId + rank), ["left01", "left02", "left11", "left12", "left21", "left22"]);
    for (const { leftId, rightId, rank, accepted } of matches) {
      assert.equal(leftId.at(-1) === rightId.at(-1), rank === 1);
      assert.equal(accepted, oneToOne ? rank === 1 : undefined);
    }
  }
});

test("changes that overlap are all kept, through a save and the end of the worker", async () => {
  const model = await fitTopics(products, patents, { known });
  const [first, second] = (await model.matches("item-70")).matches;
  await Promise.all([model.rename(0, "Tea"), model.answer([{ ...first, label: false }]), model.answer([second])]);
  release();
  const reopened = await loadTopics(await model.save());
  const found = await reopened.matches("item-70");
  assert.deepEqual(found, await model.matches("item-70"));
  assert.deepEqual([reopened.topics[0].title, found.rejected[0].id, found.known[0].id], ["Tea", first.rightId, second.rightId]);
  assert.ok(found.matches.every(({ rightId }) => rightId !== first.rightId && rightId !== second.rightId));
});

test("a published model has no text, and fetches its documents only when they are needed", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "crossmatch-"));
  t.after(() => rm(folder, { recursive: true }));
  const published = await (await fitTopics(products, patents, { known })).publish();
  assert.ok(!Buffer.from(published.documents).includes(patents[0].abstract));

  await writeFile(join(folder, "shop.xmatch"), published.model);
  const model = await loadTopics(join(folder, "shop.xmatch"));
  assert.equal((await model.compare(["Orlow"])).groups[0].documents, 40);
  await assert.rejects(model.matches("item-3"), { code: "load-failed", message: /shop\.documents\.xmatch/ });
  await writeFile(join(folder, "shop.documents.xmatch"), published.documents);
  assert.equal(subjectOf((await model.matches("item-3")).matches[0].rightId), 3);
});

test("text files are documents", async () => {
  const notes = await readTexts([new File(["A tent,\nand its canopy"], "camp.txt"), new File(["Bass"], "music.txt")]);
  const { matches } = await matchDocuments(notes, patents, { top: 1 });
  assert.deepEqual(matches.map(({ leftId, rightId }) => [leftId, subjectOf(rightId)]), [["camp.txt", 5]]);
});

test("bad input rejects with a code, and the model stays usable", async () => {
  await assert.rejects(fitTopics([], patents), { code: "empty-input", message: /^left: / });
  await assert.rejects(fitTopics(products, patents, { method: "best" }), { code: "invalid-option" });
  await assert.rejects(loadTopics(new File(["<html>"], "x.xmatch")), { code: "invalid-model", message: /^x\.xmatch: / });
  const model = await fitTopics(patents);
  await assert.rejects(model.compare(["Nobody"]), { code: "not-found" });
  await assert.rejects(model.rename(-1, "x"), { code: "invalid-option" });
  await assert.rejects(model.infer(7), { code: "invalid-input" });
  assert.equal(model.groups.length, 3);
});

test("a long fit can be cancelled while it runs", async () => {
  const large = inventedDocuments(6000);
  const controller = new AbortController();
  const fit = fitTopics(large.products, large.patents, { signal: controller.signal, onProgress: () => controller.abort() });
  await assert.rejects(fit, { code: "aborted" });
});
