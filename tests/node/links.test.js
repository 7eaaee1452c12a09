import assert from "node:assert/strict";
import { test } from "node:test";

import { dedupe, link, openLinkage, readTable, release, tableFingerprint, writeTable } from "crossmatch";

import { native, TOLERANCE } from "./native.js";

const SHOPS = [
  { id: "s1", name: "Brindle Forge", town: "Askwith" },
  { id: "s2", name: "Nettle Press", town: "Low Harbin" },
  { id: "s3", name: "Copper Kettle", town: "Orsay Weir" },
];
const PAYEES = [
  { payee: "COPPER KETTLE", place: "Orsay Weir" },
  { payee: "Marlin Tyres", place: "Ferrow" },
  { payee: "Brindle Forge Ltd", place: "Askwith" },
];

const rowsOf = ({ links }) => links.map(({ leftRow, rightRow }) => [leftRow, rightRow]);

function word(seed) {
  const bits = Math.imul(seed + 1, 0x9e3779b1) >>> 0;
  return [0, 8, 16].map((shift) => "bdfgklmnprstvz"[(bits >>> shift) % 14] + "aeiou"[(bits >>> (shift + 4)) % 5]).join("");
}

/** Invented firms. With `damaged`, a letter is missing from each name. */
function firms(from, count, damaged) {
  return Array.from({ length: count }, (_, at) => {
    const name = `${word(from + at)} ${word(31 * (from + at) + 5)}`;
    return { name: damaged ? name.slice(0, 2) + name.slice(3) : name, town: word((from + at) % 17) };
  });
}

test("link takes arrays of objects, and needs no options", async () => {
  const result = await link(SHOPS, PAYEES);
  assert.deepEqual(result.links.map(({ leftId, rightId }) => [leftId, rightId]), [["s1", "3"], ["s3", "1"]]);
  assert.deepEqual(result.columns[0], { left: ["name"], right: ["payee"] });
  assert.equal(result.cardinality, "one-to-one");
});

test("dedupe gives every row a cluster", async () => {
  const { rows } = await dedupe([...SHOPS, { id: "s4", name: "nettle press", town: "LOW HARBIN" }]);
  assert.deepEqual(rows.map(({ cluster }) => cluster), [1, 2, 3, 2]);
});

test("wasm and native code find the same links", async () => {
  const [left, right] = [firms(0, 300, false), firms(100, 300, true)];
  const files = { "left.csv": await writeTable(left, "csv"), "right.csv": await writeTable(right, "csv") };
  const expected = JSON.parse(native(["link", "left.csv", "right.csv", "--json"], files));
  const result = await link(left, right);
  assert.ok(expected.length > 150);
  assert.deepEqual(rowsOf(result), expected.map((row) => [row.left_row, row.right_row]));
  result.links.forEach(({ probability }, at) => assert.ok(Math.abs(probability - expected[at].probability) < TOLERANCE));
});

test("an open linkage takes answers, keeps them when its worker is lost, and saves them", async () => {
  const linkage = await openLinkage([SHOPS, PAYEES]);
  const answers = [{ leftRow: 1, rightRow: 3, same: false }, { leftRow: 2, rightRow: 2, same: true }];
  assert.equal((await linkage.decide({ answers })).answered, 2);
  release();
  assert.deepEqual(rowsOf(await linkage.links()), [[2, 2], [3, 1]]);
  assert.deepEqual((await linkage.list("unmatchedLeft")).map(({ left }) => left), [["Brindle Forge", "Askwith"]]);
  const { fields } = await linkage.explain({ leftRow: 1, rightRow: 3 });
  assert.deepEqual(fields[0].right.at(-1), { text: "Ltd", mark: "different" });
  for (const format of ["csv", "json", "xlsx"]) {
    assert.equal((await readTable(await linkage.export("joined", format))).rowCount, 4);
  }
  const learned = await linkage.save();
  linkage.close();
  await assert.rejects(linkage.links(), { code: "released" });
  assert.deepEqual(rowsOf(await link(SHOPS.toReversed(), PAYEES, { learned })), [[1, 1], [2, 2]]);
});

test("a long job reports progress and can be cancelled", async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(link(firms(0, 4000, false), firms(0, 4000, true), options), { name: "AbortError" });
});

test("bad input is refused with a code and a cause", async () => {
  await assert.rejects(link([], PAYEES), { code: "empty-input", message: /left/ });
  const columns = [{ left: ["nom"], right: ["payee"] }];
  await assert.rejects(link(SHOPS, PAYEES, { columns }), { code: "invalid-option", message: /"nom"/ });
  const answers = [{ leftRow: 0, rightRow: 1, same: true }];
  await assert.rejects(openLinkage([SHOPS, PAYEES], { answers }), { message: /no row 0/ });
  await assert.rejects(openLinkage(SHOPS), { code: "invalid-input" });
});

test("a table's fingerprint follows its cells and their order", async () => {
  const tables = [SHOPS, structuredClone(SHOPS), SHOPS.toReversed()];
  const [first, same, reversed] = await Promise.all(tables.map((table) => tableFingerprint(table)));
  assert.ok(first === same && first !== reversed);
});
