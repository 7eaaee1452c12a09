import assert from "node:assert/strict";

import { inventedDocuments, subjectOf } from "../node/documents.js";
import { assertAccessible, chooseFile, download, dropFile, region, reload, scenario } from "./harness.js";

const button = (within, name) => within.getByRole("button", { name, exact: typeof name === "string" });
const radar = (page, groups = "Radar") => page.locator(`svg[data-chart=radar][aria-label*="${groups}"]`);
const matches = (page) => page.getByRole("list", { name: "Matches" }).getByRole("listitem");

async function search(page, query) {
  await region(page, "Find matches").getByRole("textbox").fill(query);
  await button(page, "Find matches").click();
  await matches(page).first().waitFor();
}

async function fitInvented(page, change = (documents) => documents) {
  const { products, patents, known } = change(inventedDocuments());
  await dropFile(page, "First collection", "products.json", JSON.stringify(products));
  await chooseFile(page, "Second collection", "patents.json", JSON.stringify(patents));
  await page.getByText("Add known matches").click();
  await chooseFile(page, "Known matches", "known.json", JSON.stringify(known));
  for (const name of ["products.json", "patents.json", "known.json"]) await page.locator("strong", { hasText: name }).waitFor();
  await button(page, "Find topics and matches").click();
  await radar(page).waitFor();
}

scenario("the page opens on Apple against Samsung, without the documents file", "", async (page) => {
  await radar(page, "Apple, Samsung").waitFor();
  assert.equal(await radar(page).getByRole("button").count(), 8);
  assert.equal(await page.getByRole("group", { name: "Companies" }).getByRole("button").count(), 16);
  assert.match(await region(page, "About Apple").innerText(), /Documents\s+463[^]*Founded\s+1976[^]*Nearest rivals/);
  assert.match(await page.locator("main").innerText(), /software-heavy[^]*not a finding of infringement/);
  await page.locator("svg[data-chart=lines]").waitFor();
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.deepEqual(fetched.filter((name) => /documents|formats|links|sets/.test(name)), []);
  await assertAccessible(page);
});

scenario("groups, axes and measure can be changed, and Back undoes that", "", async (page) => {
  await button(page.getByRole("group", { name: "Companies" }), "NVIDIA").click();
  await button(radar(page, "Apple, Samsung, NVIDIA"), /Graphics/).waitFor();
  await page.getByText("Choose the topics").click();
  await page.getByLabel("Number of topics").selectOption("11");
  await radar(page).getByRole("button").nth(10).waitFor();
  await page.getByLabel("Add a topic").selectOption({ label: "Virtual machines" });
  await button(radar(page), "Virtual machines").waitFor();
  await button(page, "Count").click();
  const { bytes } = await download(page, button(page, "Save as CSV"));
  assert.match(String(bytes), /^Topic,Apple,Samsung,NVIDIA\n(.+,\d+,\d+,\d+\n){12}$/);
  for (let step = 0; step < 4; step++) await page.goBack();
  await page.getByRole("heading", { name: "Apple vs Samsung", exact: true }).waitFor();
});

scenario("an axis lists its documents, and the chart saves as SVG and PNG", "#topics?groups=NVIDIA,Intel&measure=count", async (page) => {
  await button(radar(page), /Graphics/).first().press("Enter");
  const list = region(page, "Documents of the topic");
  await list.getByRole("link").first().waitFor();
  assert.match(await list.getByRole("link").first().getAttribute("href"), /^https:\/\/patents\.google\.com\/patent\/US\d+$/);
  const count = /NVIDIA · (\d+) documents/.exec(await list.innerText())[1];
  assert.match(String((await download(page, button(page, "Save as CSV"))).bytes), new RegExp(`Graphics.*,${count},`));
  assert.match(String((await download(page, button(page, "Save as SVG"))).bytes), /^<svg xmlns=[^]*NVIDIA/);
  assert.equal((await download(page, button(page, "Save as PNG"))).bytes.toString("latin1", 1, 4), "PNG");
});

scenario("no label of the radar is clipped or overlaps another, wide or narrow", "#topics?count=12", async (page) => {
  for (const width of [1280, 375]) {
    await page.setViewportSize({ width, height: 800 });
    await page.waitForFunction(() => {
      const chart = document.querySelector("svg[data-chart=radar]");
      return chart?.clientWidth === chart?.parentElement.clientWidth && chart;
    });
    const faults = await radar(page).evaluate((chart) => {
      const frame = chart.getBoundingClientRect();
      const boxes = [...chart.querySelectorAll(".axis")].map((label) => [label.ariaLabel, label.getBoundingClientRect()]);
      const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom - 2 && b.top < a.bottom - 2;
      const isClipped = (box) => box.left < frame.left || box.right > frame.right || box.top < frame.top;
      return boxes.filter(([, box]) => isClipped(box) || boxes.some(([, other]) => meet(box, other))).map(([name]) => name);
    });
    assert.deepEqual(faults, []);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
});

scenario("a product description finds patents, with the topics that connect them", "", async (page) => {
  await search(page, "A voice assistant that understands spoken commands");
  assert.match(await matches(page).first().innerText(), /Shared topics[^]*Speech/);
  assert.ok((await matches(page).first().locator("mark").count()) > 0);
  await matches(page).first().getByText("Why this match?").click();
  await matches(page).first().getByText("Words in common").waitFor();
  await assertAccessible(page);
  await button(page, "Patents → Products").click();
  await search(page, "Encoding and decoding frames of compressed video");
  assert.match(await page.getByRole("list", { name: "Matches" }).innerText(), /MPEG/);
});

scenario("topics sort by difference and can be renamed, also across a reload", "#topics?groups=Apple,Qualcomm", async (page) => {
  const table = region(page, "Topics side by side");
  await table.getByLabel("Sort by").selectOption({ label: "Where Qualcomm leads" });
  const first = table.locator("tbody tr").first();
  await first.getByText("Calls and sessions").waitFor();
  await button(first, /^Rename/).click();
  await page.getByLabel("Topic title").fill("Radio <b>links</b>");
  await page.keyboard.press("Enter");
  await button(radar(page), "Radio <b>links</b>").waitFor();
  await reload(page);
  await button(radar(page), "Radio <b>links</b>").waitFor();
  await button(page, "Undo my changes").click();
  await button(radar(page), "Calls and sessions").waitFor();
});

scenario("the vulnerability example is fitted live, and can be cancelled", "", async (page) => {
  await radar(page).waitFor();
  await button(page, "Vulnerabilities").click();
  // Seen and pressed in one task, or the fit could end in between.
  await page.waitForFunction(() => {
    const fit = [...document.querySelectorAll("[role=status]")].find(({ textContent }) => /Finding topics|Learning/.test(textContent));
    fit?.querySelector("button").click();
    return fit;
  });
  await button(page, "Load the example").click();
  await radar(page, "Vulnerabilities, Weaknesses").waitFor();
  await search(page, "SQL injection through the user name of a login form");
  assert.match(await matches(page).first().innerText(), /SQL/);
});

scenario("own documents are fitted, reviewed, exported, saved and opened again", "#topics?source=own", async (page) => {
  await fitInvented(page);
  await search(page, "Item 64");
  const rejected = await matches(page).first().locator("strong").innerText();
  assert.equal(subjectOf(rejected), 4);
  await button(page, `Reject ${rejected}`).click();
  await page.getByText("Rejected matches (1)").waitFor();
  await button(matches(page).first(), /^Confirm/).click();
  await page.getByText("Confirmed matches (1)").waitFor();
  const exported = String((await download(page, button(page, "Download all matches"))).bytes);
  assert.ok(exported.startsWith("leftId,rightId,rank,score") && exported.includes("\nitem-64,") && !exported.includes(`item-64,${rejected},`));
  assert.ok(!/Quillon|Tessel|Orlow|Item/.test(page.url()));

  const saved = await download(page, button(page, "Save the model"));
  page.once("dialog", (dialog) => dialog.accept());
  await Promise.all([page.waitForEvent("load"), button(page, "Forget my data").click()]);
  await region(page, "First collection").getByText("Drop a file here").waitFor();
  await assertAccessible(page);
  await page.getByLabel("Open a saved model").setInputFiles({ name: saved.name, mimeType: "application/octet-stream", buffer: saved.bytes });
  await search(page, "Item 64");
  await page.getByText("Rejected matches (1)").waitFor();
});

scenario("markup in a group's name stays text, in the saved SVG too", "#topics?source=own", async (page) => {
  const name = "<script>alert(1)</script>";
  await fitInvented(page, (documents) => ({ ...documents, patents: documents.patents.map((patent) => ({ ...patent, company: patent.company === "Orlow" ? name : "Tessel" })) }));
  await page.getByRole("heading", { name: `Tessel vs ${name}` }).waitFor();
  const svg = String((await download(page, button(page, "Save as SVG"))).bytes);
  const parsed = await page.evaluate((svg) => {
    const chart = new DOMParser().parseFromString(svg, "image/svg+xml");
    return [chart.querySelectorAll("script, parsererror").length, chart.documentElement.textContent];
  }, svg);
  assert.ok(parsed[0] === 0 && parsed[1].includes(name));
});

scenario("a wrong file is named with its cause, and the page keeps what it had", "#topics?source=own", async (page) => {
  await dropFile(page, "First collection", "patents.json", JSON.stringify(inventedDocuments().patents));
  await button(page, "Find topics and matches").click();
  await radar(page, "Orlow, Quillon").waitFor();
  await page.getByLabel("Open a saved model").setInputFiles({ name: "notes.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
  await page.getByRole("alert").getByText("notes.txt: this is not a Crossmatch model").waitFor();
  await button(page, "Change the documents").click();
  await dropFile(page, "First collection", "blank.csv", "");
  await page.getByRole("alert").getByText("blank.csv: the file is empty").waitFor();
  assert.equal(await region(page, "First collection").getByLabel("Group").inputValue(), "company");
  assert.ok(await radar(page).isVisible());
});
