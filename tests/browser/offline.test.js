import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFile, cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

import { buildSync } from "esbuild";

import { dropFile, untilStored } from "./harness.js";
import { DIST, inBrowser, serveFolder } from "./servers.js";

const radar = (page) => page.locator("svg[data-chart=radar]").waitFor();
const cachedFiles = (page) =>
  page.evaluate(async () => {
    const requests = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()));
    return requests.flat().map(({ url }) => url.split("/").pop());
  });

async function untilCached(page, files) {
  for (let tries = 0; !(await cachedFiles(page).then((cached) => files.every((file) => cached.includes(file)))); tries++) {
    assert.ok(tries < 600, `only ${await cachedFiles(page)} were kept`);
    await page.waitForTimeout(50);
  }
}

/** Changes the site as a new build would. */
async function release(folder) {
  await appendFile(join(folder, "page.css"), "h1 { word-spacing: 7px }");
  await appendFile(join(folder, "examples/films.csv"), "\n");
  const worker = join(folder, "service-worker.js");
  await writeFile(worker, (await readFile(worker, "utf8")).replace(/^.*\n/, ""));
  const [{ text }] = buildSync({ entryPoints: [join(DIST, "../www/scripts/release.ts")], write: false }).outputFiles;
  execFileSync(process.execPath, ["--input-type=module", "--eval", text, "release", folder]);
}

test("what has been used works offline, and a new release replaces it whole, with the user's work kept", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "crossmatch-site-"));
  t.after(() => rm(folder, { recursive: true }));
  await cp(DIST, folder, { recursive: true });
  let isOffline = false;
  const site = await serveFolder(t, { folder, intercept: (request) => isOffline && request.socket.destroy() });
  const steps = async (page) => {
    const spacing = () => page.locator("h1:visible").evaluate((heading) => getComputedStyle(heading).wordSpacing);
    const duplicates = () => page.getByRole("heading", { name: "1 duplicate row" }).waitFor();
    await radar(page);
    await page.goto(`${site}#links?mode=dedupe`);
    await dropFile(page, "Table", "shops.csv", "name\nHollin Dairy\nNettle Press\nHOLLIN DAIRY\n");
    await duplicates();
    await untilStored(page, 1);
    await untilCached(page, ["index.html", "start.js", "index.js", "page.css", "page_bg.wasm", "topics.wasm", "patents.xmatch", "links.wasm"]);
    assert.ok(!(await cachedFiles(page)).includes("classes.xmatch"));

    isOffline = true;
    await page.reload();
    await duplicates();
    await page.getByRole("link", { name: /^Topics/ }).click();
    await radar(page);

    isOffline = false;
    await release(folder);
    await page.goto(`${site}#sets`);
    await page.getByRole("button", { name: "Films" }).click();
    await page.getByRole("alert").getByText(/new release/).waitFor();
    assert.equal(await spacing(), "0px");
    await page.getByRole("button", { name: "Update now" }).waitFor();

    isOffline = true;
    await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Update now" }).click()]);
    await page.goto(`${site}#links?mode=dedupe`);
    await duplicates();
    assert.deepEqual([await spacing(), await page.evaluate(async () => (await caches.keys()).length)], ["7px", 1]);
  };
  await inBrowser(site, steps, { expected: /409|integrity|fetching the script|net::ERR/i });
});

test("another site that takes over the address is not hidden", async (t) => {
  let isGone = false;
  const site = await serveFolder(t, { intercept: (_, response) => isGone && response.writeHead(200, { "content-type": "text/html" }).end("<title>Other</title>") });
  const steps = async (page) => {
    await radar(page);
    await untilCached(page, ["index.html", "start.js", "index.js", "page.css", "page_bg.wasm"]);
    isGone = true;
    for (let tries = 0; (await page.title()) !== "Other"; tries++) {
      assert.ok(tries < 20, "the page is still shown");
      await page.waitForTimeout(250);
      await page.reload();
    }
  };
  await inBrowser(site, steps, { expected: /integrity|MIME type/i });
});
