// Tells the service worker in a built site which files make up this release.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";

const WORKER = "service-worker.js";
const site = process.argv[2]!;
const hash = (contents: Buffer | string) => `sha256-${createHash("sha256").update(contents).digest("base64")}`;

const names = readdirSync(site, { recursive: true, encoding: "utf8" }).filter((name) => name !== WORKER && statSync(join(site, name)).isFile());
const files = JSON.stringify(Object.fromEntries(names.sort().map((name) => [name.replaceAll(sep, "/"), hash(readFileSync(join(site, name)))])));
writeFileSync(join(site, WORKER), `const FILES = ${files}, RELEASE = "${hash(files)}";\n${readFileSync(join(site, WORKER), "utf8")}`);
