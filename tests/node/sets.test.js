import assert from "node:assert/strict";
import { test } from "node:test";

import { classifyColumns, compilePack, completePack, embedSet, expandSet, loadPack, readTable } from "crossmatch";

import { native, TOLERANCE } from "./native.js";

const CSV = "rank,name,capital\n1,France,Paris\n2,Japan,Tokyo\n3,Kenya,Nairobi\n4,Peru,Lima\n5,Norway,Oslo\n6,Egypt,Cairo\n7,Spain,Madrid\n8,Chile,Santiago\n";

test("columns are classified as the command line classifies them", async () => {
  const result = await classifyColumns(await readTable(CSV));
  const expected = JSON.parse(native(["columns", "a.csv", "--json"], { "a.csv": CSV }));
  assert.deepEqual([result.keyColumn, result.class], [1, "Country"]);
  assert.deepEqual(result.columns.map((column) => column.class), ["Integer", "Country", "City"]);
  for (const { index, probability } of expected.columns) assert.ok(Math.abs(result.columns[index].probability - probability) < TOLERANCE);
});

test("an array of objects is a table, and no class is null", async () => {
  const result = await classifyColumns([{ a: "xqzt" }, { a: "vbnmw" }, { a: "kkjh" }]);
  assert.deepEqual([result.class, result.columns[0].class], [null, null]);
  await assert.rejects(classifyColumns([]), { code: "empty-input" });
});

test("sets expand as on the command line, and embed whatever their order", async () => {
  const seeds = ["France", "China", "USA"];
  const { suggestions } = await expandSet(seeds, { top: 5 });
  const expected = JSON.parse(native(["expand", ...seeds, "--top", "5", "--json"]));
  assert.deepEqual(suggestions.map(({ name }) => name), expected.map(({ name }) => name));
  assert.deepEqual(await embedSet(seeds), await embedSet(seeds.toReversed()));
  await assert.rejects(expandSet(["France"]), { code: "invalid-input" });
  await assert.rejects(embedSet(seeds, { method: "word2vec" }), { code: "invalid-option" });
});

test("a compiled pack is saved, loaded, extended and completed", async () => {
  const examples = (name, members) => members.map((member) => ({ name: member, class: name }));
  const depots = await compilePack([examples("Depot", ["Fenwick", "Sedge End", "Orrin Cross"])]);
  const pack = await compilePack([examples("Part", ["KX-2041-B", "KX-7730-A"])], { base: await loadPack(depots.save()) });
  assert.deepEqual(pack.classes.map(({ name, size }) => [name, size]), [["Depot", 3], ["Part", 2]]);
  const stops = ["Fenwick", "Orrin Cross", "Sedge End", "Tarn Head"].map((stop) => ({ stop }));
  const { facts } = await completePack(stops, { pack, builtIn: false });
  assert.deepEqual(facts.map((fact) => [fact.name, fact.class]), [["Tarn Head", "Depot"]]);
  await assert.rejects(loadPack(depots.save().slice(0, 99)), { code: "invalid-model" });
});
