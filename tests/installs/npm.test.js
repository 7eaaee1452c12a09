import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";

import * as vite8 from "vite";
import * as vite7 from "vite7";
import webpack from "webpack";

import { inBrowser, serveFolder } from "../browser/servers.js";
import { JOBS_GIVE, WIDGETS_GIVE } from "../browser/tour.js";
import { newFolder, repository, ROOT, run } from "./outside.js";

/** A user's project, with the library installed from `source`. */
function project(source) {
  const folder = newFolder();
  cpSync(join(ROOT, "tests/installs/app"), folder, { recursive: true });
  cpSync(join(ROOT, "tests/browser/tour.js"), join(folder, "tour.js"));
  writeFileSync(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  run(folder, "npm", "install", "--no-audit", "--no-fund", source);
  return folder;
}

const packed = newFolder();
// pkg/ has just been built. The install from git tests the script that builds it.
run(ROOT, "npm", "pack", "--ignore-scripts", "--pack-destination", packed);
const app = project(join(packed, run(packed, "ls").trim()));

const runsOnServer = (folder, script) => assert.deepEqual(JSON.parse(run(folder, process.execPath, script)), JOBS_GIVE);
const runsInBrowser = (address) =>
  inBrowser(
    address,
    async (page) => assert.deepEqual(await (await page.waitForFunction(() => globalThis.outcome)).jsonValue(), [JOBS_GIVE, WIDGETS_GIVE]),
    { allowsQueries: true },
  );

test("the tarball runs in Node", () => runsOnServer(app, "server.js"));

test("importing it, as a server bundled for browsers does, touches no browser global and starts nothing", () => {
  const script = `
    for (const name of ["window", "self", "document", "navigator", "location", "Worker", "HTMLElement", "fetch", "WebAssembly", "CSSStyleSheet", "indexedDB"]) {
      Object.defineProperty(globalThis, name, { get() { console.log(name); } });
    }
    await import("./node_modules/crossmatch/pkg/index.js");
    await import("crossmatch/embed");`;
  assert.equal(run(app, process.execPath, "--input-type=module", "--eval", script), "");
});

test("its types check a user's code", () => {
  for (const [module, resolution] of [["nodenext", "nodenext"], ["esnext", "bundler"]]) {
    const settings = ["--strict", "--noEmit", "--target", "es2022", "--module", module, "--moduleResolution", resolution];
    assert.equal(run(app, join(ROOT, "node_modules/.bin/tsc"), ...settings, "typed.mts"), "");
  }
});

test("it runs in a plain page", async (t) => {
  const imports = { crossmatch: "./node_modules/crossmatch/pkg/index.js", "crossmatch/embed": "./node_modules/crossmatch/pkg/embed.js" };
  writeFileSync(join(app, "plain.htm"), `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script><script type="module" src="main.js"></script>`);
  await runsInBrowser(`${await serveFolder(t, { folder: app })}plain.htm`);
});

for (const [name, vite] of Object.entries({ vite8, vite7 })) {
  const settings = { root: app, logLevel: "error" };

  test(`it runs in the dev server of Vite ${vite.version}`, async (t) => {
    const server = await (await vite.createServer({ ...settings, server: { host: "127.0.0.1", port: 0 }, optimizeDeps: { force: true } })).listen();
    t.after(() => server.close());
    await runsInBrowser(server.resolvedUrls.local[0]);
  });

  test(`it runs in the builds of Vite ${vite.version}, for browsers and for a server`, async (t) => {
    await vite.build({ ...settings, base: "./", build: { outDir: name } });
    await runsInBrowser(await serveFolder(t, { folder: join(app, name) }));
    await vite.build({ ...settings, build: { ssr: "server.js", outDir: `${name}-server` } });
    runsOnServer(app, `${name}-server/server.js`);
  });
}

for (const mode of ["production", "development"]) {
  test(`it runs in webpack's ${mode} build`, async (t) => {
    const folder = join(app, mode);
    const stats = await promisify(webpack)({ mode, context: app, entry: "./main.js", output: { path: folder } });
    assert.deepEqual(stats.toJson().errors, []);
    writeFileSync(join(folder, "index.html"), '<!doctype html><script defer src="main.js"></script>');
    await runsInBrowser(await serveFolder(t, { folder }));
  });
}

test("an install from a git URL builds the library and the widgets", async (t) => {
  const folder = project(`git+${repository()}`);
  runsOnServer(folder, "server.js");
  await vite8.build({ root: folder, logLevel: "error", base: "./" });
  await runsInBrowser(await serveFolder(t, { folder: join(folder, "dist") }));
});
