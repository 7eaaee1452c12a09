// What a newcomer comes to do, by the words on the page alone.

import assert from "node:assert/strict";

import { inventedDocuments } from "../node/documents.js";
import { assertAccessible, download, dropFile, paste, region, reload, scenario } from "./harness.js";

const button = (page, name) => page.getByRole("button", { name });
const CUSTOMERS = "name,town\nBrindle Forge,Askwith\nNettle Press,Low Harbin\nCopper Kettle,Orsay Weir\n";
const PAYEES = "payee,place\nCOPPER KETTLE,Orsay Weir\nMarlin Tyres,Upper Sedge\nBrindle Forge Ltd,Askwith\n";

scenario("the first screen says where Apple patents more than Samsung, as its figures do", "", async (page) => {
  const lead = await page.getByRole("list", { name: "Who leads where" }).getByRole("listitem").first().innerText();
  const rows = await region(page, "Radar chart").locator("tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
  const [widest] = rows.map(([topic, apple, samsung]) => [topic, parseFloat(apple) - parseFloat(samsung)]).sort((a, b) => b[1] - a[1]);
  assert.ok(lead.startsWith(`Apple leads in ${widest[0]}`), lead);
});

scenario("two spreadsheets given at once say which customers are in both", "", async (page) => {
  await page.getByRole("link", { name: /rows two tables share/ }).click();
  const files = Object.entries({ "customers.csv": CUSTOMERS, "payees.csv": PAYEES }).map(([name, text]) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) }));
  await region(page, "Left table").locator("input[type=file]").setInputFiles(files);
  await page.getByText("2 of the 3 rows of customers.csv are also in payees.csv.").waitFor();
  assert.match(String((await download(page, button(page, "Download the rows in both"))).bytes), /^left_row.*\n.*Brindle Forge Ltd.*\n.*COPPER KETTLE.*\n$/);
  await button(page, "Only in customers.csv (1)").click();
  await region(page, "Rows").getByText("Nettle Press").waitFor();
  assert.match(page.url(), /#links\?rows=left$/);
  await page.goBack();
  await region(page, "Rows").getByText("Brindle Forge Ltd").waitFor();
});

scenario("a web page's table is pasted anywhere, and its address gets advice", "", async (page) => {
  await page.getByRole("link", { name: /what a table holds/ }).click();
  await paste(page, "Your table", { "text/plain": "https://example.org/countries" });
  await page.getByRole("alert").getByText(/select its table, copy it/).waitFor();
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/html", `<table><tr><th>Where${["France", "Japan", "Brazil", "Kenya", "Peru", "Norway"].map((name) => `<tr><td>${name}`).join("")}</table>`);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await page.getByRole("heading", { name: "Each row is about: Country" }).waitFor();
});

scenario("a classified table goes on to Links, beside the table kept there, and to Topics", "#links", async (page) => {
  await dropFile(page, "Left table", "customers.csv", CUSTOMERS);
  await page.getByRole("link", { name: /^Sets/ }).click();
  await reload(page);
  await dropFile(page, "Your table", "payees.csv", PAYEES);
  await button(page, "Link it with another table").click();
  await page.getByText("of customers.csv are also in payees.csv").waitFor();

  await page.goBack();
  await dropFile(page, "Your table", "patents.json", JSON.stringify(inventedDocuments().patents));
  await page.getByRole("columnheader", { name: /abstract/ }).waitFor();
  await button(page, "Find its topics").click();
  await button(page, "Find topics and matches").click();
  await page.getByRole("heading", { name: "Orlow vs Quillon" }).waitFor();
});

scenario("an example replaces the user's table only if they agree", "#sets", async (page) => {
  await dropFile(page, "Your table", "payees.csv", PAYEES);
  await page.getByRole("columnheader", { name: /payee/ }).waitFor();
  const answers = ["dismiss", "accept"];
  page.on("dialog", (dialog) => dialog[answers.shift()]());
  await button(page, "Films").click();
  assert.ok(await page.getByText("payees.csv").isVisible());
  await button(page, "Films").click();
  await page.getByText("films.csv").waitFor();
  await button(page, "Bird strikes").click();
  await page.getByText("bird-strikes.csv").waitFor();
  assert.deepEqual(answers, []);
});

const VIEWS = {
  "#topics": [undefined, "svg[data-chart=lines]"],
  "#topics?source=own": [undefined, ".drop"],
  "#links": [/Try an example/, ".link-rows li"],
  "#sets": ["Films", ".classified"],
  "#sets?tab=expand": ["France, China, USA", ".suggestions li"],
  "#sets?tab=classes": [undefined, "form"],
  "#bibliographies": [/Try an example/, ".graph-pair"],
};
for (const [address, [example, shown]] of Object.entries(VIEWS)) {
  scenario(`${address} fits a phone and is accessible in the dark, with its Embed dialog`, address, async (page) => {
    await page.setViewportSize({ width: 375, height: 740 });
    await page.emulateMedia({ colorScheme: "dark" });
    if (example) await button(page, example).click();
    await page.locator(shown).first().waitFor();
    await assertAccessible(page);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    if (address.includes("own")) return;
    await button(page, "Embed").press("Enter");
    await page.getByRole("group", { name: "Snippet" }).waitFor();
    await assertAccessible(page);
  });
}

scenario("the page's policy lets nothing go to another origin", "", async (page) => {
  const policy = await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  const sources = new Set(policy.split(";").flatMap((directive) => directive.trim().split(" ").slice(1)));
  assert.deepEqual([...sources].sort(), ["'none'", "'self'", "'wasm-unsafe-eval'", "blob:"]);
  assert.match(policy, /^default-src 'none';.*form-action 'none'/);
});
