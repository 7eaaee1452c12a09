import assert from "node:assert/strict";
import { test } from "node:test";

import { readTable, release, writeTable } from "crossmatch";

const STOCK = "code;item\n007;Bolt, long\n010;=Nüt\n";
const ROWS = [["007", "Bolt, long"], ["010", "=Nüt"]];

test("text, bytes and files give the same table", async () => {
  for (const input of [STOCK, Buffer.from(STOCK), new File([STOCK], "stock.csv")]) {
    const { columns, rows, layout } = await readTable(input);
    assert.deepEqual([columns, rows, layout.separator], [["code", "item"], ROWS, ";"]);
  }
});

test("HTML is read by the module that loads on demand", async () => {
  const table = await readTable("<table><tr><th>a<th>b<tr><td rowspan=2>x<td>1<tr><td>2</table>");
  assert.deepEqual(table.rows, [["x", "1"], ["x", "2"]]);
});

test("what is written reads back the same, changes to the rows included", async () => {
  for (const format of ["csv", "json", "xlsx"]) {
    const table = await readTable(STOCK);
    assert.deepEqual((await readTable(await writeTable(table, format))).rows, ROWS);
    table.rows.push(["011", "Pin"]);
    assert.equal((await readTable(await writeTable(table, format))).rowCount, 3);
  }
});

test("bad input rejects with a code and names the file", async () => {
  await assert.rejects(readTable(new File([""], "none.csv")), { code: "empty-input", message: /^none\.csv: / });
  await assert.rejects(readTable(STOCK, { headerRow: "first" }), { code: "invalid-option" });
  const moved = Object.assign(new File([STOCK], "moved.csv"), { arrayBuffer: () => Promise.reject(new DOMException("", "NotFoundError")) });
  await assert.rejects(readTable(moved), { code: "unreadable-file", message: /^moved\.csv: .*choose the file again/ });
  await assert.rejects(readTable(42), { code: "invalid-input" });
  await assert.rejects(writeTable("a,b", "csv"), { code: "invalid-input" });
});

test("a cancelled or released call rejects, and the next one works", async () => {
  const large = STOCK + "011;Pin\n".repeat(200_000);
  const controller = new AbortController();
  const cancelled = readTable(large, { signal: controller.signal });
  controller.abort();
  await assert.rejects(cancelled, { code: "aborted", name: "AbortError" });

  const released = readTable(large);
  setTimeout(release);
  await assert.rejects(released, { code: "released" });
  assert.equal((await readTable(large)).rowCount, 200_002);
});

test("a file past the limit is refused before it is loaded", async () => {
  const huge = new File(Array(501).fill(new Blob([new Uint8Array(1e6)])), "huge.csv");
  await assert.rejects(readTable(huge), { code: "too-large", message: /^huge\.csv: this is over the limit of 500,000,000 bytes/ });
});

test("half of an emoji in one cell does not cost the table", async () => {
  const csv = await writeTable([{ id: "007", name: "cut 😀".slice(0, -1) }], "csv");
  assert.match(new TextDecoder().decode(csv), /^id,name\n007,cut \ufffd+\n$/);
});
