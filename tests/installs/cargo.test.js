// Unoptimised builds, which can share the dependencies that the Rust tests have compiled.

import assert from "node:assert/strict";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { newFolder, repository, ROOT, run } from "./outside.js";

const REGISTRY_LIMIT = 10_000_000;
const FILES = {
  "shops.csv": "name\nBrindle Forge\nNettle Press\nHollin Dairy\n",
  "payees.csv": "payee\nHOLLIN DAIRY\n",
  "places.csv": "place\nFrance\nJapan\nBrazil\nKenya\nCanada\nNorway\n",
  "products.csv": "id,text\nkettle,A kettle that boils water for tea\n",
  "patents.csv": "id,text\nhinge,Hinge for a folding bicycle frame\nheater,Heating element that boils water in a kettle\n",
};

function installsAndRuns(...source) {
  const folder = newFolder();
  // Settings of its own, or Cargo may take the checkout's build for a build of this source.
  const settings = ["--debug", "--config", "profile.dev.package.crossmatch.opt-level=0"];
  run(folder, "cargo", "install", "--locked", ...settings, "--root", folder, ...source);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);
  const crossmatch = (...args) => run(folder, join(folder, "bin/crossmatch"), ...args);
  assert.match(crossmatch("link", "shops.csv", "payees.csv"), /\n3,1,/);
  assert.equal(JSON.parse(crossmatch("columns", "places.csv", "--json")).columns[0].class, "Country");
  assert.match(crossmatch("match", "products.csv", "patents.csv"), /\nkettle,heater,1,/);
}

test("cargo install from a git URL runs the three jobs", () => installsAndRuns("--git", repository(), "crossmatch"));

test("the packaged crate fits the registry, holds only the models it needs, and runs the three jobs", () => {
  const folder = newFolder();
  run(ROOT, "cargo", "package", "--locked", "--allow-dirty", "--no-verify", "-p", "crossmatch", "--target-dir", folder);
  const crate = join(folder, "package", readdirSync(join(folder, "package")).find((name) => name.endsWith(".crate")));
  assert.ok(statSync(crate).size < REGISTRY_LIMIT);
  const unpacked = newFolder();
  // With today's dates, so that Cargo compiles these files and does not take them for ones that it has compiled.
  run(unpacked, "tar", "--extract", "--touch", "--strip-components=1", "--file", crate);
  assert.deepEqual(readdirSync(join(unpacked, "models")).filter((name) => name.startsWith("patents")), []);
  installsAndRuns("--path", unpacked);
});
