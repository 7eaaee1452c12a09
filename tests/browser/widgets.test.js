import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { compilePack } from "crossmatch";

import { assertAccessible, chooseFile, scenario } from "./harness.js";
import { inBrowser, serveFolder, serveHost, strictPolicy } from "./servers.js";

const RADAR = '<crossmatch-radar src="SITE/models/patents.xmatch" groups="Apple,Samsung"></crossmatch-radar>';
const radar = (page, groups) => page.locator(`svg[data-chart=radar][aria-label$="of ${groups}"]`);
const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });

/** A test on somebody else's page, which holds `body` and has the strict policy, less what `policy` takes from it. */
function hosted(name, body, steps, { policy = String, intercept, expected } = {}) {
  test(name, async (t) => {
    const site = await serveFolder(t, { intercept });
    const page = `<script type="module" src="SITE/embed.js"></script>${body}`.replaceAll("SITE/", site);
    await inBrowser(await serveHost(t, page, policy(strictPolicy(site))), (page) => steps(page, site), { site, expected });
  });
}

/**
 * The detail of a widget's next event of this type, after a user's action or some changes of properties. Each change
 * overtakes the one before it, whose work has begun but cannot have ended.
 */
async function next(page, tag, type, ...causes) {
  const isAction = typeof causes[0] === "function";
  // In one task, or an event of earlier work could come between listening and setting.
  const heard = await page.locator(`crossmatch-${tag}`).evaluateHandle(
    async (widget, [type, changes]) => {
      const detail = new Promise((resolve) => document.addEventListener(`crossmatch-${type}`, ({ detail }) => resolve(detail), { once: true }));
      for (const properties of changes) {
        Object.assign(widget, properties);
        for (let microtask = 0; microtask < 100; microtask++) await null;
      }
      return { detail };
    },
    [type, isAction ? [] : causes],
  );
  if (isAction) await causes[0]();
  return heard.evaluate(({ detail }) => detail);
}

async function untilWorkers(page, count) {
  for (let tries = 0; page.workers().length !== count; tries++) {
    assert.ok(tries < 400, `${page.workers().length} workers are alive, not ${count}`);
    await page.waitForTimeout(50);
  }
}

hosted("the radar follows attributes and properties, and reports what the user chooses", RADAR, async (page) => {
  const widget = page.locator("crossmatch-radar");
  await radar(page, "Apple, Samsung").waitFor();
  await assertAccessible(page);
  await widget.evaluate((widget) => widget.setAttribute("groups", "NVIDIA, Intel"));
  await radar(page, "NVIDIA, Intel").waitFor();
  const { axes, groups } = await next(page, "radar", "result", { groups: ["Intel"] }, { groups: ["Apple"], count: 6 });
  assert.deepEqual([axes.length, groups.map(({ name }) => name), await widget.getAttribute("groups")], [6, ["Apple"], "Apple"]);

  await widget.evaluate((widget) => (widget.controls = true));
  await radar(page, "Apple").waitFor();
  const change = await next(page, "radar", "change", () => button(page.getByRole("group", { name: "Groups" }), "Intel").click());
  assert.deepEqual(change, { groups: ["Apple", "Intel"] });
  await radar(page, "Apple, Intel").getByRole("button").first().click();
  await page.getByRole("region", { name: "Documents of the topic" }).getByRole("listitem").first().waitFor();
  assert.match(await widget.getAttribute("topic"), /^\d+$/);

  assert.match((await next(page, "radar", "error", { groups: "Aple" })).message, /no group “Aple”.*Apple/);
  await radar(page, "Apple, Intel").waitFor({ state: "hidden" });
  assert.deepEqual(await page.evaluate(async () => [location.hash, await indexedDB.databases()]), ["", []]);
});

hosted("a widget takes its theme from its host, and fits its container", `<div>${RADAR}</div>`, async (page) => {
  await radar(page, "Apple, Samsung").waitFor();
  await page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`html { font-size: 10px } div { display: flex; width: 340px; color-scheme: dark } h2 { display: none }
      crossmatch-radar { --crossmatch-series-1: rgb(1, 2, 3) } crossmatch-radar::part(card) { border-top-width: 7px }`);
    document.adoptedStyleSheets = [sheet];
  });
  await page.waitForFunction(() => document.querySelector("crossmatch-radar").shadowRoot.querySelector("svg").clientWidth < 340);
  const style = (selector, property) => page.locator(selector).first().evaluate((node, property) => getComputedStyle(node)[property], property);
  assert.deepEqual(
    [await style("g.series-1", "color"), await style(".card", "borderTopWidth"), await style(".card", "backgroundColor"), await style("h2", "fontSize")],
    ["rgb(1, 2, 3)", "7px", "rgb(27, 31, 38)", "18px"],
  );
  assert.equal((await page.locator("crossmatch-radar").boundingBox()).width, 340);
});

hosted("widgets share a worker and a model, survive a move, and free all with the last", `${RADAR}${RADAR.replaceAll("radar", "topics")}`, async (page) => {
  await radar(page, "Apple, Samsung").waitFor();
  await page.getByRole("columnheader", { name: "Samsung" }).waitFor();
  assert.equal(page.workers().length, 1);
  assert.equal(await page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".xmatch")).length), 1);

  const chart = await radar(page, "Apple, Samsung").elementHandle();
  const widget = await page.locator("crossmatch-radar").elementHandle();
  await widget.evaluate((widget) => document.body.append(widget));
  await page.locator("crossmatch-topics").evaluate((topics) => topics.remove());
  assert.ok((await chart.evaluate((chart) => chart.isConnected)) && page.workers().length === 1);
  await widget.evaluate((widget) => widget.remove());
  await untilWorkers(page, 0);
  await widget.evaluate((widget) => document.body.append(widget));
  await radar(page, "Apple, Samsung").waitFor();
});

hosted("removing widgets at any moment of their work breaks nothing and leaves no worker", "", async (page, site) => {
  await page.evaluate(async (site) => {
    const src = `${site}models/patents.xmatch`;
    const [left, right, table] = ["airports-faa", "airports-openflights", "films"].map((name) => `${site}examples/${name}.csv`);
    const kinds = { radar: { src, topic: 3 }, matches: { src, query: "iPhone" }, link: { left, right, controls: true }, columns: { src: table } };
    for (const wait of [0, 1500, 5, 20, 50, 100, 200, 400, 800]) {
      const widgets = Object.entries(kinds).map(([kind, given]) => Object.assign(document.createElement(`crossmatch-${kind}`), given));
      document.body.append(...widgets);
      await new Promise((resolve) => setTimeout(resolve, wait));
      for (const widget of widgets) widget.remove();
    }
  }, site);
  await untilWorkers(page, 0);
  await page.evaluate((markup) => document.body.insertAdjacentHTML("beforeend", markup), RADAR.replace("SITE/", site));
  await radar(page, "Apple, Samsung").waitFor();
});

hosted("matches follow the query, and a visitor's search is reported", '<crossmatch-matches src="SITE/models/patents.xmatch" query="iPhone"></crossmatch-matches>', async (page) => {
  await page.getByRole("list", { name: "Matches" }).getByRole("listitem").first().waitFor();
  assert.equal(await button(page, /^(Confirm|Reject)/).count(), 0);
  await assertAccessible(page);
  await page.getByRole("textbox").fill("A voice assistant that understands spoken commands");
  const change = await next(page, "matches", "change", () => page.keyboard.press("Enter"));
  assert.match(change.query, /^A voice/);
  const { matches } = await next(page, "matches", "result", { query: "iPad" }, { side: "right", query: "Encoding and decoding frames of compressed video" });
  assert.ok(matches.some(({ leftId }) => /MPEG/.test(leftId)));
});

const COUNTRIES = ["France", "Japan", "Brazil", "Kenya", "Canada", "India", "Norway", "Peru"];
const TABLE = `<table id="desks"><thead><tr><th rowspan="2">Place</th><th hidden>Sort</th><th colspan="2">Desk</th></tr><tr><th>Mail</th><th>Part</th></tr></thead>
  <tbody>${COUNTRIES.map((name, row) => `<tr><td>${name}</td><td hidden>${row}</td><td>desk${row}@post.example</td><td>KX-${row}04${row}-B</td></tr>`).join("")}</tbody></table>`;
const labels = (page) => page.locator("th[data-crossmatch-class]").evaluateAll((cells) => cells.map((cell) => `${cell.textContent}: ${cell.dataset.crossmatchClass}`));

hosted("a table of the host is labelled, again when it changes, and left as it was found", `${TABLE}<crossmatch-columns for="desks"></crossmatch-columns>`, async (page) => {
  const labelled = (label) => page.locator(`th[data-crossmatch-class="${label}"]`).waitFor();
  await labelled("Country");
  assert.deepEqual((await labels(page)).slice(0, 2), ["Place: Country", "Mail: Email"]);
  assert.equal(await page.locator("th").first().evaluate((cell) => getComputedStyle(cell, "::after").content), '"Country"');
  await assertAccessible(page);

  await page.locator("tbody td:nth-child(3)").evaluateAll((cells) => cells.forEach((cell, row) => (cell.textContent = `${row + 2}%`)));
  await labelled("Percentage");
  const pack = await compilePack([["KX-2041-B", "KX-7730-A", "KT-1185-C"].map((name) => ({ name, class: "Part number" }))]);
  await page.locator("crossmatch-columns").evaluate((widget, bytes) => (widget.pack = new Uint8Array(bytes)), [...pack.save()]);
  await labelled("Part number");

  assert.match((await next(page, "columns", "error", { for: "later" })).message, /no <table id="later">/);
  assert.deepEqual(await labels(page), []);
  await page.evaluate((table) => document.body.insertAdjacentHTML("beforeend", table), TABLE.replace("desks", "later"));
  await labelled("Country");
  await page.locator("crossmatch-columns").evaluate((widget) => widget.remove());
  assert.deepEqual(await labels(page), []);
});

hosted("a visitor's file is linked to the host's list, at the host's threshold", '<crossmatch-link right="SITE/examples/airports-faa.csv" threshold="1"></crossmatch-link>', async (page) => {
  const mine = "airport,city\nLos Angeles International,Los Angeles\nChicago O'Hare International,Chicago\n";
  const strict = await next(page, "link", "result", () => chooseFile(page, "Left table", "mine.csv", mine));
  assert.deepEqual(strict.links, []);
  assert.deepEqual((await next(page, "link", "result", { threshold: 0.99999 }, { threshold: 0.5 })).links.map(({ rightId }) => rightId), ["LAX", "ORD"]);
  await assertAccessible(page);

  const left = ["Hollin Dairy", "Nettle Press", "HOLLIN DAIRY"].map((name) => ({ name }));
  assert.deepEqual((await next(page, "link", "result", { mode: "dedupe", left })).rows.map(({ cluster }) => cluster), [1, 2, 1]);
  await untilWorkers(page, 2);
});

const answering = (file, status, body) => (request, response) => request.url.endsWith(file) && response.writeHead(status).end(body);
const FAULTS = {
  "a blocked worker": [/worker-src blob:/, { policy: (policy) => policy.replace("worker-src blob:", "worker-src 'none'") }],
  "blocked wasm": [/'wasm-unsafe-eval'/, { policy: (policy) => policy.replace(" 'wasm-unsafe-eval'", "") }],
  "a blocked request": [/connect-src/, { policy: (policy) => policy.replace(/connect-src [^;]*;/, "") }],
  "a missing model": [/patents\.xmatch: the server answered 404.*deployed/, { intercept: answering("patents.xmatch", 404) }],
  "a missing module": [/topics\.wasm: the server answered 404.*deployed/, { intercept: answering("topics.wasm", 404) }],
  "a page in place of the model": [/patents\.xmatch: the server sent an HTML page/, { intercept: answering("patents.xmatch", 200, "\n<!DOCTYPE html><p>Sorry") }],
  "another file in place of the model": [/patents\.xmatch: this is not a Crossmatch model/, { intercept: answering("patents.xmatch", 200, "a,b") }],
};
for (const [fault, [message, options]] of Object.entries(FAULTS)) {
  const steps = async (page) => assert.match(await page.getByRole("alert").innerText(), message);
  hosted(`${fault} gives a message that says what to change`, RADAR, steps, { ...options, expected: /Content Security Policy|404/ });
}

scenario("the gallery shows each widget with its snippet", "gallery.html", async (page) => {
  await page.waitForFunction(() => [...document.querySelectorAll("section > :last-child")].filter((widget) => widget.result).length === 5);
  const kinds = (await page.locator("pre").allInnerTexts()).map((snippet) => /folder\/embed\.js[^]*<crossmatch-(\w+)/.exec(snippet)[1]);
  assert.deepEqual(kinds, ["radar", "topics", "matches", "columns", "link"]);
  await assertAccessible(page);
});

for (const file of ["README.md", "docs/embedding.md"]) {
  const text = readFileSync(new URL(`../../${file}`, import.meta.url), "utf8");
  for (const [number, [, example]] of [...text.matchAll(/```html\n([^]*?)```/g)].entries()) {
    const steps = (page) =>
      page.waitForFunction(() => {
        const widgets = [...document.querySelectorAll("*")].filter(({ localName }) => localName.startsWith("crossmatch-"));
        return widgets.length > 0 && widgets.every((widget) => widget.result ?? widget.shadowRoot?.querySelector(".drop"));
      });
    hosted(`${file}: HTML example ${number + 1} runs`, example.replaceAll("https://example.org/crossmatch/", "SITE/"), steps, { policy: () => "" });
  }
}
