// A new Chromium, and a server for it.

import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";

import { type Browser, chromium, type Page } from "playwright-core";

/** A browser works on its own start for a second or so, on the cores that the first measurement would need. */
async function untilIdle(browser: Browser): Promise<void> {
  const session = await browser.newBrowserCDPSession();
  const cpuSeconds = async () => (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  for (let tries = 0; tries < 20; tries++) {
    const before = await cpuSeconds();
    await setTimeout(250);
    if ((await cpuSeconds()) - before < 0.03) return;
  }
}

/** Runs `steps` in a blank tab of a browser that has seen nothing. `site` is the address at which `serve` answers. */
export async function withBrowser<Value>(serve: RequestListener, steps: (page: Page, site: string, browser: Browser) => Promise<Value>): Promise<Value> {
  const server = createServer(serve).listen(0, "127.0.0.1");
  const [browser] = await Promise.all([chromium.launch({ executablePath: process.env.CROSSMATCH_BROWSER }), once(server, "listening")]);
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(600_000);
    await untilIdle(browser);
    return await steps(page, `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, browser);
  } finally {
    await browser.close();
    server.close();
  }
}
