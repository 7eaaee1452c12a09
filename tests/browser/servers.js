// Servers on loopback, and a Chromium that fails a test on any fault in its pages.

import { once } from "node:events";
import { createServer } from "node:http";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";
import sirv from "sirv";

export const DIST = fileURLToPath(new URL("../../dist", import.meta.url));
const SUB_FOLDER = "/some/folder";

/** The origin of a server that lasts as long as the test `t`. */
export async function serve(t, answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The address of `folder`, served from a sub-folder to any origin. `intercept` returns true if it has answered. */
export async function serveFolder(t, { folder = DIST, intercept } = {}) {
  const files = sirv(folder, { dev: true });
  const origin = await serve(t, (request, response) => {
    request.url = request.url.slice(SUB_FOLDER.length);
    response.setHeader("access-control-allow-origin", "*");
    if (!intercept?.(request, response)) files(request, response);
  });
  return `${origin}${SUB_FOLDER}/`;
}

/** The strictest policy that the widgets promise to work under. */
export function strictPolicy(site) {
  const { origin } = new URL(site);
  return `default-src 'none'; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}; worker-src blob:`;
}

/** The address of somebody else's page, on an origin of its own. */
export async function serveHost(t, body, policy) {
  return serve(t, (_, response) => {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8", ...(policy && { "content-security-policy": policy }) });
    response.end(`<!doctype html><html lang="en"><title>Host</title><main>${body}</main></html>`);
  });
}

const TIMEOUT_MS = Number(process.env.CROSSMATCH_TEST_TIMEOUT_MS ?? 60_000);

let browser;
after(async () => (await browser)?.close());

/**
 * Runs `steps` on a fresh page. It fails if the page throws, logs an error that `expected` does not match, or makes
 * any request other than a plain GET to its own origin or that of `site`.
 */
export async function inBrowser(address, steps, { site = address, expected = /^$/, allowsQueries = false } = {}) {
  browser ??= chromium.launch({ executablePath: process.env.CROSSMATCH_BROWSER });
  const context = await (await browser).newContext({ viewport: { width: 1280, height: 900 } });
  context.setDefaultTimeout(TIMEOUT_MS);
  const origins = [address, site].map((url) => new URL(url).origin);
  const fault = new Promise((_, reject) => {
    const fail = (what) => reject(new Error(what));
    // Scripts that wait inside the page have no timeout of their own.
    setTimeout(fail, 3 * TIMEOUT_MS, "The scenario did not end.").unref();
    context.on("request", (request) => {
      const { origin, search } = new URL(request.url());
      if (!origins.includes(origin) || request.method() !== "GET" || (search && !allowsQueries)) fail(`Requested ${request.url()}`);
    });
    context.on("weberror", (error) => reject(error.error()));
    context.on("console", (line) => {
      const text = `${line.text()} (${line.location().url})`;
      if (line.type() === "error" && !expected.test(text) && !text.includes("favicon.ico")) fail(text);
    });
  });
  const visit = async () => {
    const page = await context.newPage();
    await page.goto(address);
    await steps(page);
  };
  await Promise.race([fault, visit()]).finally(() => context.close());
}
