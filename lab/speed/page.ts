// What a user of the page waits for, from their action to the frame that shows its result. It needs dist/.

import type { Page } from "playwright-core";
import sirv from "sirv";

import { withBrowser } from "./frame/browser.js";
import { type Case, seconds, table } from "./frame/report.js";
import { twoTables } from "./link-inputs.js";

const RADAR = "svg[data-chart=radar]";
const SETTLED = ".review[aria-busy=false]";

const visit = (steps: (page: Page, site: string) => Promise<void>) => withBrowser(sirv("dist", { etag: true }), steps);

async function timed(action: () => Promise<unknown>): Promise<string> {
  const start = performance.now();
  await action();
  return seconds((performance.now() - start) / 1000);
}

/** Looks in every frame, where Playwright's locators look ever less often. */
function shown(page: Page, selector: string, text = ""): Promise<unknown> {
  return page.waitForFunction(([selector, text]) => document.querySelector(selector)?.textContent?.includes(text), [selector, text] as const);
}

const give = (page: Page, label: string, files: string[]) => page.getByLabel(`Choose a file: ${label}`).setInputFiles(files);
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).first().dispatchEvent("click");

async function charts(): Promise<void> {
  const row = table("The page: Topics", ["First visit, to the radar", "Second visit", "Adding a company", "First search", "Saving a PNG"]);
  await visit(async (page, site) => {
    row(
      await timed(() => page.goto(site).then(() => shown(page, RADAR))),
      await timed(() => page.reload().then(() => shown(page, RADAR))),
      await timed(() => press(page, "NVIDIA").then(() => shown(page, RADAR, "NVIDIA"))),
      await timed(() => press(page, "iPhone").then(() => shown(page, ".match"))),
      await timed(() => Promise.all([page.waitForEvent("download"), press(page, "Save as PNG")])),
    );
  });
}

async function tables(): Promise<void> {
  const row = table("The page: from choosing files, on a first visit", ["Input", "Linking", "Moving the threshold", "Downloading the joined table", "Classifying one table"]);
  for (const size of [1_000, 10_000, 100_000]) {
    const { name, files } = twoTables("people", size);
    await visit(async (page, site) => {
      await page.goto(`${site}#links`).then(() => shown(page, ".drop"));
      const linking = [
        await timed(() => give(page, "Left table", files).then(() => shown(page, ".link-line"))),
        await timed(() => page.getByLabel("Threshold").fill("90").then(() => shown(page, SETTLED))),
        await timed(() => Promise.all([page.waitForEvent("download"), press(page, "Download the joined table")])),
      ];
      await page.goto(`${site}#sets`).then(() => shown(page, "#view-sets .drop"));
      row(name, ...linking, await timed(() => give(page, "Your table", files.slice(0, 1)).then(() => shown(page, ".classified"))));
    });
  }
}

export const pageCases: Case[] = [
  { name: "page charts", run: charts },
  { name: "page tables", run: tables },
];
