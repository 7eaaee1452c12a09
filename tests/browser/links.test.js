import assert from "node:assert/strict";

import { assertAccessible, chooseFile, download, dropFile, region, reload, scenario } from "./harness.js";

const SHOPS = `id,name,town
s1,Brindle Forge,Askwith
s2,<b>Nettle</b> Press,Low Harbin
s3,Copper Kettle,Orsay Weir
s4,Hollin Dairy,Ferrow
s5,Wick House Books,Tarn End`;
const PAYEES = `payee,place
COPPER KETTLE,Orsay Weir
Marlin Tyres,Upper Sedge
Brindle Forge Ltd,Askwith
Hollin Farm Shop,Sedge End
Wick Cafe,Tarn Bridge`;

const button = (page, name) => page.getByRole("button", { name });
const total = (page, text) => region(page, "Result").getByRole("heading", { name: text }).waitFor();
const settled = (page) => page.locator(".review[aria-busy=false]").waitFor();

async function dropBoth(page) {
  await dropFile(page, "Left table", "shops.csv", SHOPS);
  await dropFile(page, "Right table", "payees.csv", PAYEES);
  await settled(page);
}

/** The left and right row that review is asking about. */
async function asked(page) {
  await settled(page);
  return (await region(page, "Review").locator("thead").textContent()).match(/\d+/g).join(",");
}

async function exportedLinks(page) {
  await settled(page);
  const { bytes } = await download(page, button(page, "Download the links"));
  return bytes.toString().trim().split(/\r?\n/).slice(1).map((line) => line.split(","));
}

const exportedPairs = async (page) => (await exportedLinks(page)).map(([left, right]) => `${left},${right}`);

scenario("two dropped files go through review to an export, and a reload loses nothing", "#links", async (page) => {
  await dropBoth(page);
  await button(page, "Review doubtful pairs").click();
  const first = await asked(page);
  await page.keyboard.press("s");
  assert.notEqual(await asked(page), first);
  await page.keyboard.press("u");
  assert.equal(await asked(page), first);
  await page.keyboard.press("y");
  const second = await asked(page);
  await page.keyboard.press("n");
  await page.getByText("2 answers so far").waitFor();
  await assertAccessible(page);
  const reviewed = await exportedPairs(page);
  assert.ok(reviewed.includes(first) && !reviewed.includes(second) && reviewed.length > 1, reviewed.join(" "));

  await reload(page);
  await page.getByText("2 answers so far").waitFor();
  assert.deepEqual(await exportedPairs(page), reviewed);
  await page.getByLabel("Format").selectOption("json");
  const joined = JSON.parse((await download(page, button(page, "Download the joined table"))).bytes);
  assert.ok(joined.some((row) => row.left_id === "s2" && row.right_payee === ""));
  await page.getByLabel("Format").selectOption("xlsx");
  const workbook = await download(page, button(page, "Download the joined table"));
  assert.deepEqual([workbook.name, workbook.bytes.toString("latin1", 0, 2)], ["joined.xlsx", "PK"]);
});

scenario("a link explains itself, and an answer outlives new columns but not new files", "#links", async (page) => {
  await dropBoth(page);
  const rows = region(page, "Rows");
  await button(rows, /Brindle Forge/).click();
  assert.equal(await rows.locator("mark.different").textContent(), "Ltd");
  await button(rows, "Different").click();
  await page.getByText("1 answer so far").waitFor();

  await button(page, "Remove pair 2").click();
  await page.getByRole("button", { name: "Apply", exact: true }).click();
  await page.getByText('Not compared: "town"').waitFor();
  assert.ok(!(await exportedPairs(page)).includes("1,3"));
  await page.getByText("Use this again next month").click();
  const { name, bytes } = await download(page, button(page, "Save what was learned"));

  await chooseFile(page, "Right table", "payees.csv", "payee,place\nBrindle Forge Ltd,Askwith\nHollin Dairy,Ferrow");
  await page.getByText("0 answers so far").waitFor();
  assert.deepEqual(await exportedPairs(page), ["1,1", "4,2"]);
  await page.getByLabel("Apply saved learning").setInputFiles({ name, mimeType: "application/octet-stream", buffer: bytes });
  await page.getByText("1 answer so far").waitFor();
  assert.deepEqual(await exportedPairs(page), ["4,2"]);
  await button(rows, /Only in shops.csv/).click();
  await rows.getByText("<b>Nettle</b> Press").waitFor();
});

scenario("the airport example links, and follows the threshold and the cardinality", "#links", async (page) => {
  await button(page, /Try an example/).click();
  await total(page, /1,\d{3} links/);
  await page.locator("svg[data-chart=histogram] rect.accepted").first().waitFor({ state: "attached" });
  const coded = (await exportedLinks(page)).filter((cells) => cells[3].length === 3);
  assert.ok(coded.filter((cells) => cells[2] === cells[3]).length > 0.8 * coded.length);

  await button(page, "Next").click();
  assert.equal(await page.getByLabel("Page", { exact: true }).inputValue(), "2");
  await page.getByLabel("Partners").selectOption("one to one");
  await page.getByLabel("Threshold").fill("100");
  await total(page, /^0 links/);
});

scenario("one table is de-duplicated", "#links?mode=dedupe", async (page) => {
  await dropFile(page, "Table", "shops.csv", `${SHOPS}\ns6,HOLLIN DAIRY,Ferrow`);
  await total(page, "1 duplicate row");
  const { bytes } = await download(page, button(page, "Download the table with groups"));
  assert.match(bytes.toString(), /6,4,s6,HOLLIN DAIRY/);
  assert.match(String((await download(page, button(page, "Download the duplicates"))).bytes), /^row.*\n4,4,s4.*\n6,4,s6.*\n$/);
});

scenario("a run can be cancelled and run again, and a table with nothing to compare is named", "#links", async (page) => {
  let letGo;
  const held = new Promise((resolve) => (letGo = resolve));
  await page.context().route("**/links.xmatch", (route) => held.then(() => route.continue()));
  await dropFile(page, "Left table", "shops.csv", SHOPS);
  await dropFile(page, "Right table", "payees.csv", PAYEES);
  await button(page.getByRole("status").filter({ hasText: "Starting" }), "Cancel").click();
  letGo();
  await button(page, "Run again").click();
  await total(page, /\d links/);

  await chooseFile(page, "Left table", "ids.csv", "id,name\n1,\n2,");
  await page.getByRole("alert").getByText(/ids.csv: the table has nothing to compare/).waitFor();
});
