// Playwright drives only its own build of Firefox, so here the page reports back by itself.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { serveFolder, serveHost, strictPolicy } from "./servers.js";
import { JOBS_GIVE, WIDGETS_GIVE } from "./tour.js";

const firefox = process.env.CROSSMATCH_FIREFOX;
const SCRIPT = `${await readFile(new URL("tour.js", import.meta.url), "utf8")}
  import * as crossmatch from "./index.js";
  import "./embed.js";
  const outcome = await (async () => [await runJobs(crossmatch), await runWidgets(crossmatch)])().catch(String);
  await fetch(new URL("report", import.meta.url), { method: "POST", body: JSON.stringify(outcome) });`;

test("the jobs and the widgets run in Firefox, from another origin and under the strict policy", { skip: !firefox && "no Firefox", timeout: 240_000 }, async (t) => {
  let report;
  const reported = new Promise((resolve) => (report = resolve));
  const intercept = (request, response) => {
    if (request.url === "/tour.js") return response.writeHead(200, { "content-type": "text/javascript" }).end(SCRIPT);
    if (request.url === "/report") return json(request).then(report).then(() => response.end());
  };
  const site = await serveFolder(t, { intercept });
  const host = await serveHost(t, `<script type="module" src="${site}tour.js"></script>`, strictPolicy(site));

  const profile = await mkdtemp(join(tmpdir(), "crossmatch-firefox-"));
  // Without names to look up, it contacts nothing but these two servers.
  await writeFile(join(profile, "user.js"), 'user_pref("network.dns.disabled", true);');
  const running = spawn(firefox, ["--headless", "--no-remote", "--profile", profile, host], { stdio: "ignore", env: { ...process.env, HOME: profile } });
  const ended = once(running, "exit");
  t.after(async () => {
    running.kill();
    await ended;
    await rm(profile, { recursive: true, force: true, maxRetries: 5 });
  });
  assert.deepEqual(await Promise.race([reported, ended]), [JOBS_GIVE, WIDGETS_GIVE]);
});
