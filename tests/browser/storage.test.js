import assert from "node:assert/strict";

import { dropFile, scenario, untilStored } from "./harness.js";

const LABEL = "Left bibliography";
const PAPERS = "title,year\nSilt in canals,1998\n";
const shown = (page, name) => page.getByRole("region", { name: LABEL }).getByText(name, { exact: true }).waitFor();

/** Gives the file to the page, and waits until the browser holds `count` entries. */
async function keep(page, name, count) {
  await dropFile(page, LABEL, name, PAPERS);
  await shown(page, name);
  await untilStored(page, count);
}

scenario("two tabs keep their own files, and a later tab takes over from a closed one", "#bibliographies", async (first) => {
  await keep(first, "first.csv", 1);
  const second = await first.context().newPage();
  await second.goto(first.url());
  await keep(second, "second.csv", 2);
  for (const [page, name] of [[first, "first.csv"], [second, "second.csv"]]) {
    await page.reload();
    await shown(page, name);
  }
  await second.close();
  await first.waitForFunction(async () => (await navigator.locks.query()).held.length === 1);
  const third = await first.context().newPage();
  await third.goto(first.url());
  await shown(third, "second.csv");
});

scenario("the page says when storage is full, and goes on working", "#bibliographies", async (page) => {
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await dropFile(page, LABEL, "papers.csv", PAPERS);
  await page.getByRole("alert").getByText(/storage is full/).waitFor();
  await shown(page, "papers.csv");
});

scenario("a worker that dies fails its call clearly, and the next call works", "", async (page) => {
  await page.locator("svg[data-chart=radar]").waitFor();
  const [worker] = page.workers();
  // The engine calls this in the middle of a job.
  await worker.evaluate(() => {
    globalThis.reportProgress = () => {
      throw new WebAssembly.RuntimeError("out of memory");
    };
  });
  const outcome = await page.evaluate(async () => {
    const { matchDocuments } = await import("./index.js");
    const documents = [{ text: "red kettle" }, { text: "red bicycle" }];
    const { code, message } = await matchDocuments(documents).catch((error) => error);
    return [code, message.includes("out of memory"), (await matchDocuments(documents)).matches.length];
  });
  assert.deepEqual(outcome, ["worker-failed", true, 2]);
  await page.getByRole("button", { name: "NVIDIA" }).click();
  await page.getByRole("heading", { name: "Apple vs Samsung vs NVIDIA" }).waitFor();
});
