import assert from "node:assert/strict";

import { assertAccessible, chooseFile, download, dropFile, paste, reload, scenario } from "./harness.js";

const COUNTRIES = ["France", "Japan", "Brazil", "Kenya", "Canada", "India", "Norway", "Peru", "Egypt", "Vietnam"];
const CSV = `Place,<b>Mail</b>\n${[...COUNTRIES, "Albert Einstein"].map((name, row) => `${name},desk${row}@post.example`).join("\n")}`;

const button = (page, name) => page.getByRole("button", { name, exact: true });
const header = (page, text) => page.locator(".classified th").filter({ hasText: text });

scenario("the example shows classes, confidence and the key", "#sets", async (page) => {
  await button(page, "Films").click();
  assert.match(await header(page, "Title").innerText(), /Key\s+Film \d+%/);
  assert.match(await header(page, "Release Date").innerText(), /Date \d+%/);
  await assertAccessible(page);
});

scenario("a dropped table is flagged, corrected, exported and kept", "#sets", async (page) => {
  await dropFile(page, "Your table", "places.csv", CSV);
  await page.getByRole("heading", { name: "Each row is about: Country" }).waitFor();
  assert.deepEqual(await page.locator("td.misfit").allInnerTexts(), ["!Albert Einstein"]);
  await header(page, "<b>Mail</b>").getByRole("button").click();
  await page.getByLabel("Class", { exact: true }).selectOption({ label: "Identifier" });
  await header(page, "Identifier set by you").waitFor();

  const classes = JSON.parse((await download(page, button(page, "Classes as JSON"))).bytes);
  assert.deepEqual(classes.columns.map((column) => column.class), ["Country", "Identifier"]);
  const metadata = await download(page, button(page, "CSV on the Web metadata"));
  assert.deepEqual([metadata.name, JSON.parse(metadata.bytes).url], ["places.csv-metadata.json", "places.csv"]);

  await chooseFile(page, "Your table", "empty.csv", "");
  assert.match(await page.getByRole("alert").innerText(), /empty\.csv: the file is empty/);
  await reload(page);
  await header(page, "Identifier set by you").waitFor();
});

scenario("one of a pasted page's tables can be picked", "#sets", async (page) => {
  const table = (name, cells) => `<table><tr><th>${name}</th></tr>${cells.map((cell) => `<tr><td>${cell}</td></tr>`).join("")}</table>`;
  await paste(page, "Your table", { "text/html": table("Share", ["4%", "9%"]) + table("Where", COUNTRIES) });
  await header(page, "Country").waitFor();
  await page.getByLabel("Sheet or table").selectOption("Table 1");
  await header(page, "Percentage").waitFor();
});

scenario("a column is mapped, searched for new names, and expanded", "#sets", async (page) => {
  await chooseFile(page, "Your table", "places.csv", CSV);
  await button(page, "Map").click();
  assert.equal(await page.locator('svg[data-chart="map"] .column').textContent(), "Place");
  await page.locator("svg .class").getByText("Country").waitFor();
  await assertAccessible(page);

  await button(page, "New names").click();
  await page.getByRole("rowheader", { name: "Albert Einstein" }).waitFor();
  assert.match(String((await download(page, button(page, "Download as CSV"))).bytes), /^name,class,.*\nAlbert Einstein,Country,/);
  await assertAccessible(page);

  await button(page, "Columns").click();
  await button(page, "Find more like these").click();
  await button(page, "Accept Germany").waitFor();
});

scenario("suggestions are accepted and rejected, and unknown names give none", "#sets?tab=expand", async (page) => {
  await button(page, "France, China, USA").click();
  await button(page, "Accept Germany").click();
  await button(page, "Undo Germany").waitFor();
  await page.getByRole("status").waitFor({ state: "hidden" });
  await button(page, "Reject Japan").click();
  await button(page, "Undo Japan").waitFor();
  assert.equal(String((await download(page, button(page, "Download 4 names"))).bytes), "name\nFrance\nChina\nUSA\nGermany\n");
  assert.equal(await button(page, "Accept Japan").count(), 0);
  await assertAccessible(page);

  await page.getByRole("textbox", { name: /Two or more/ }).fill("Zzyrxq, Qwvbnt");
  await button(page, "Suggest more").click();
  await page.getByText("These names are not known: Zzyrxq, Qwvbnt.").waitFor();
  assert.equal(await page.getByRole("button", { name: /^Accept/ }).count(), 0);
});

scenario("a class is taught, saved, kept and used", "#sets?tab=classes", async (page) => {
  await page.getByLabel("Name of the class").fill("Part number");
  await page.getByLabel("A few examples").fill("KX-2041-B, KX-7730-A, KT-1185-C");
  await button(page, "Add the class").click();
  const pack = await download(page, button(page, "Save as a pack"));
  await assertAccessible(page);
  await button(page, "Remove Part number").click();
  await button(page, "Save as a pack").waitFor({ state: "hidden" });
  await page.getByLabel("Add from a file").setInputFiles({ name: pack.name, mimeType: "application/octet-stream", buffer: pack.bytes });
  await button(page, "Remove Part number").waitFor();

  await button(page, "Columns").click();
  await chooseFile(page, "Your table", "stock.csv", "item\nKX-5512-A\nKT-9034-B\nKX-3378-C\n");
  await header(page, "Part number").waitFor();
  await reload(page);
  await header(page, "Part number").waitFor();
});
