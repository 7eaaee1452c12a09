// A new Chromium, and a server for it.

import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";

import { type Browser, chromium, type Page } from "playwright-core";

/** Runs `steps` in a blank tab of a browser that has seen nothing. `site` is the address at which `serve` answers. */
export async function withBrowser<Value>(serve: RequestListener, steps: (page: Page, site: string, browser: Browser) => Promise<Value>): Promise<Value> {
  const server = createServer(serve).listen(0, "127.0.0.1");
  const [browser] = await Promise.all([chromium.launch({ executablePath: process.env.CROSSMATCH_BROWSER }), once(server, "listening")]);
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(600_000);
    return await steps(page, `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, browser);
  } finally {
    await browser.close();
    server.close();
  }
}
