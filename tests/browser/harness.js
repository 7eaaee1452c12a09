// Scenarios on the built page, and what users do in them.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { inBrowser, serveFolder } from "./servers.js";

/**
 * A test that gets a fresh page at `address`, such as "#links". It also fails if the page throws, logs an error, or
 * makes any request other than a plain GET to its own origin.
 */
export function scenario(name, address, steps) {
  test(name, async (t) => {
    const site = await serveFolder(t);
    await inBrowser(site + address, (page) => steps(page, t));
  });
}

export const region = (page, name) => page.getByRole("region", { name, exact: true });

export async function chooseFile(page, label, name, text) {
  const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(text) };
  await region(page, label).locator("input[type=file]").setInputFiles(file);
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
  await region(page, label).dispatchEvent("drop", { dataTransfer });
}

/** `contents` maps clipboard types, such as "text/plain", to text. */
export async function paste(page, label, contents) {
  await region(page, label).evaluate((target, contents) => {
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

/** Waits until the page has written `count` entries to IndexedDB. Counting queues behind the writes under way. */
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

/** Reloads a page that holds some work, without overtaking its writes. */
export async function reload(page) {
  await untilStored(page, 1);
  await page.reload();
}

/** Fails if axe-core finds a serious barrier in the page as it stands. */
export async function assertAccessible(page) {
  await page.evaluate(await readFile(new URL("../../node_modules/axe-core/axe.min.js", import.meta.url), "utf8"));
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
}
