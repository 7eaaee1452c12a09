import assert from "node:assert/strict";

import { assertAccessible, download, dropFile, reload, scenario } from "./harness.js";

const stage = (page, name) => page.getByRole("group", { name: "Stages" }).getByRole("button", { name });
const firstPair = (page) => page.getByRole("region", { name: "Pairs" }).getByRole("listitem").first();

scenario("the example shows three stages, a paper's matrix and an author's subgraph", "#bibliographies", async (page) => {
  await page.getByRole("button", { name: /Try an example/ }).click();
  assert.match(await stage(page, /Papers/).innerText(), /\d{3} links/);
  await firstPair(page).getByRole("button").click();
  await firstPair(page).getByRole("group", { name: /titles' words/ }).getByText("100%").first().waitFor();
  await assertAccessible(page);

  await stage(page, /Authors/).click();
  await firstPair(page).getByRole("button", { expanded: false, name: /, [A-Z]\./ }).click();
  await page.locator("svg[data-chart=subgraph] line.attention").first().waitFor({ state: "attached" });
  await assertAccessible(page);
});

scenario("review by keyboard survives a reload and reaches the export", "#bibliographies?stage=author", async (page) => {
  await page.getByRole("button", { name: /Try an example/ }).click();
  await page.getByRole("button", { name: "Review doubtful pairs" }).click();
  const review = page.getByRole("region", { name: "Review" });
  await review.getByRole("heading", { name: /Are these the same/ }).waitFor();
  const [leftName, rightName] = await review.locator(".sides strong").allInnerTexts();
  for (const [key, answers] of [["n", "1 answer "], ["u", "0 answers"], ["y", "1 answer "]]) {
    await page.keyboard.press(key);
    await review.getByText(answers).waitFor();
  }
  const row = `author,${leftName},"${rightName}",1\n`;
  assert.ok(String((await download(page, page.getByRole("button", { name: "Download as CSV" }))).bytes).includes(row));
  await reload(page);
  await review.getByText("1 answer ").waitFor();
});

scenario("a table that is no bibliography is named, with what is expected", "#bibliographies", async (page) => {
  await dropFile(page, "Left bibliography", "papers.csv", "title,authors\nSilt in canals,Ann Varn\n");
  await dropFile(page, "Right bibliography", "towns.csv", "town,river\nMarrowby,Varn\n");
  await page.getByRole("alert").getByText("towns.csv: expected papers with the columns title").waitFor();
});
