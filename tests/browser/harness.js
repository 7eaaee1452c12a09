// Serves dist/ from a sub-folder on loopback and opens it in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import sirv from "sirv";

const FOLDER = "/some/folder";

/** A browser, and the address of a built site. */
export async function startSite(folder = fileURLToPath(new URL("../../dist", import.meta.url))) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    request.url = request.url.slice(FOLDER.length);
    files(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const browser = await chromium.launch({ executablePath: process.env.CROSSMATCH_BROWSER });
  const stop = async () => {
    await browser.close();
    server.close();
  };
  return { browser, url: `http://127.0.0.1:${server.address().port}${FOLDER}/`, stop };
}

let site;
after(async () => (await site)?.stop());

/**
 * A test that gets a fresh page at `address`, such as "#links". It also fails if the page throws, logs an error, or
 * makes any request other than a plain GET to its own origin.
 */
export function scenario(name, address, steps) {
  test(name, async () => {
    const { browser, url } = await (site ??= startSite());
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 } });
    context.setDefaultTimeout(Number(process.env.CROSSMATCH_TEST_TIMEOUT_MS ?? 60_000));
    const fault = new Promise((_, reject) => {
      const fail = (what) => reject(new Error(what));
      context.on("request", (request) => {
        const { origin, search } = new URL(request.url());
        if (origin !== new URL(url).origin || request.method() !== "GET" || search) fail(`Requested ${request.url()}`);
      });
      context.on("weberror", (error) => reject(error.error()));
      context.on("console", (line) => line.type() === "error" && fail(`${line.text()} (${line.location().url})`));
    });
    const visit = async () => {
      const page = await context.newPage();
      await page.goto(url + address);
      await steps(page);
    };
    await Promise.race([fault, visit()]).finally(() => context.close());
  });
}

/** The table input with this label. */
const tableInput = (page, label) => page.getByRole("region", { name: label, exact: true });

export async function chooseFile(page, label, name, text) {
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(text) };
  await tableInput(page, label).locator("input[type=file]").setInputFiles(file);
}

export async function dropFile(page, label, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await tableInput(page, label).dispatchEvent("drop", { dataTransfer });
}

/** `contents` maps clipboard types, such as "text/plain", to text. */
export async function paste(page, label, contents) {
  await tableInput(page, label).evaluate((target, contents) => {
    const clipboardData = new DataTransfer();
    for (const [type, text] of Object.entries(contents)) clipboardData.setData(type, text);
    target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, contents);
}

/** The name and bytes of the file that clicking `button` saves. */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** Waits until the page has written `count` entries to IndexedDB, so that a reload cannot overtake the write. */
export async function untilStored(page, count) {
  const entries = () =>
    new Promise((resolve) => {
      indexedDB.open("crossmatch").onsuccess = ({ target: { result } }) => {
        result.transaction("work").objectStore("work").count().onsuccess = ({ target }) => resolve(target.result);
      };
    });
  for (let tries = 0; (await page.evaluate(entries)) < count; tries++) {
    assert.ok(tries < 600, "the page stored nothing");
    await page.waitForTimeout(50);
  }
}

/** Fails if axe-core finds a serious barrier in the page as it stands. */
export async function assertAccessible(page) {
  await page.evaluate(await readFile(new URL("../../node_modules/axe-core/axe.min.js", import.meta.url), "utf8"));
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
}
