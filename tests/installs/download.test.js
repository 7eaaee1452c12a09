// Holds each errand's download, gzipped, within its budget: everything that the browser asks the server for.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { dropFile } from "../browser/harness.js";
import { DIST, inBrowser, serveFolder, serveHost } from "../browser/servers.js";

const NAMES = "name\nFrance\nJapan\nBrazil\n";
const radar = (page) => page.locator("svg[data-chart=radar]").waitFor();

async function link(page) {
  for (const side of ["Left table", "Right table"]) await dropFile(page, side, "names.csv", NAMES);
  await page.getByRole("heading", { name: "3 links" }).waitFor();
}

async function classify(page) {
  await dropFile(page, "Your table", "names.csv", NAMES);
  await page.locator(".classified").waitFor();
}

const ERRANDS = [
  { name: "the first radar chart", megabytes: 2, steps: radar, view: "#topics", widget: '<crossmatch-radar src="SITE/models/patents.xmatch">' },
  { name: "linking tables", megabytes: 1.5, steps: link, view: "#links", widget: "<crossmatch-link>" },
  { name: "classifying columns", megabytes: 7, steps: classify, view: "#sets", widget: "<crossmatch-columns>" },
];

for (const { name, megabytes, steps, view, widget } of ERRANDS) {
  for (const place of ["page", "widget"]) {
    test(`${name}, in the ${place}, takes under ${megabytes} MB`, async (t) => {
      const asked = new Set();
      const site = await serveFolder(t, { intercept: ({ url }) => void asked.add(url === "/" ? "/index.html" : url) });
      const host = await serveHost(t, `<script type="module" src="SITE/embed.js"></script>${widget}`.replaceAll("SITE/", site));
      await inBrowser(place === "page" ? site + view : host, steps, { site });
      const sizes = [...asked].map((file) => [file.slice(1), gzipSync(readFileSync(join(DIST, file))).length]);
      const total = sizes.reduce((sum, [, size]) => sum + size, 0);
      t.diagnostic(`${(total / 1e6).toFixed(2)} MB: ${sizes.map(([file, size]) => `${file} ${Math.round(size / 1e3)} kB`).join(", ")}`);
      assert.ok(total < megabytes * 1e6);
    });
  }
}
