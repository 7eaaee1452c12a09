// The Embed button of each view: its snippet and files work on another site.

import assert from "node:assert/strict";

import { inventedDocuments } from "../node/documents.js";
import { assertAccessible, download, dropFile, scenario } from "./harness.js";
import { inBrowser, serve } from "./servers.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const snippet = (page) => page.getByRole("group", { name: "Snippet" }).innerText();

/** Runs `steps` on another site, which holds `body` and `files`. */
async function elsewhere(t, page, body, files, steps) {
  const host = await serve(t, ({ url }, response) => {
    if (url === "/") response.setHeader("content-type", "text/html; charset=utf-8");
    response.end(url === "/" ? `<!doctype html>${body}` : files.find(({ name }) => url === `/${name}`)?.bytes);
  });
  await inBrowser(host, steps, { site: page.url() });
}

scenario("a published model holds the text only if asked, and its snippet draws the same chart", "#topics?source=own", async (page, t) => {
  const owner = 'Orlow, "Sons" & <Co>';
  const patents = inventedDocuments().patents.map((patent) => ({ ...patent, title: `Secret plan ${patent.id}`, company: patent.company === "Orlow" ? owner : "Tessel" }));
  await dropFile(page, "First collection", "patents.json", JSON.stringify(patents));
  await button(page, "Find topics and matches").click();
  const axes = (page) => page.locator("svg[data-chart=radar] .axis");
  const titles = (page) => axes(page).evaluateAll((labels) => labels.map(({ ariaLabel }) => ariaLabel));
  await axes(page).first().waitFor();
  const shown = await titles(page);

  await button(page, "Embed").click();
  await page.getByText("but not its title or text").waitFor();
  await assertAccessible(page);
  const files = [await download(page, button(page, "Download model.xmatch")), await download(page, button(page, "Download model.documents.xmatch"))];
  assert.ok(files.every(({ bytes }) => !bytes.includes("Secret plan") && !bytes.includes(patents[0].abstract)));
  await elsewhere(t, page, await snippet(page), files, async (host) => {
    await host.getByRole("heading", { name: `Tessel vs ${owner}` }).waitFor();
    await axes(host).first().click();
    assert.deepEqual(await titles(host), shown);
    await host.getByText("Key terms:").first().waitFor();
  });

  await page.getByLabel("Include the documents' titles and text").check();
  await page.getByText("its full title and text").waitFor();
  assert.ok((await download(page, button(page, "Download model.documents.xmatch"))).bytes.includes("Secret plan P7"));
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
});

scenario("Links gives a widget that applies what was learned", "#links?mode=dedupe", async (page, t) => {
  await dropFile(page, "Table", "shops.csv", "name,town\nHollin Dairy,Ferrow\nNettle Press,Low Harbin\n");
  await page.getByRole("heading", { name: "0 duplicate rows" }).waitFor();
  await button(page, "Embed").click();
  await page.getByLabel("Apply what was learned here").check();
  const file = await download(page, button(page, "Download learned.xmatch"));
  await elsewhere(t, page, await snippet(page), [file], async (host) => {
    await dropFile(host, "Table", "more.csv", "name,town\nWick Cafe,Tarn End\nWICK CAFE,Tarn End\nMarlin Tyres,Sedge\n");
    await host.getByRole("heading", { name: "1 duplicate row" }).waitFor();
  });
});

scenario("Sets gives a widget with the classes that were taught", "#sets?tab=classes", async (page, t) => {
  await page.getByLabel("Name of the class").fill("Part number");
  await page.getByLabel("A few examples").fill("KX-2041-B, KX-7730-A, KT-1185-C");
  await button(page, "Add the class").click();
  await button(page, "Embed").click();
  await page.getByLabel("Include the classes that you taught").check();
  const file = await download(page, button(page, "Download my-classes.xmatch"));
  const table = '<table id="my-table"><tr><th>item<tr><td>KX-5512-A<tr><td>KT-9034-B<tr><td>KX-3378-C</table>';
  await elsewhere(t, page, table + (await snippet(page)), [file], (host) => host.locator('th[data-crossmatch-class="Part number"]').waitFor());
});

scenario("Papers gives a script that links two files", "#bibliographies", async (page, t) => {
  await button(page, "Embed").click();
  const bytes = "title,authors,year\nSilt in the canals of the north,Ann Varn,1998\nA count of moths,Bo Tessel,2004\n";
  const script = (await snippet(page)).replace("console.log(links)", "document.title = links.filter(({ type }) => type === 'paper').length");
  await elsewhere(t, page, script, ["left.csv", "right.csv"].map((name) => ({ name, bytes })), (host) => host.waitForFunction(() => document.title === "2"));
});
