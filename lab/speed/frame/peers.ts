// Installs the peers that lab/peers pins, on first need.

import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { WORK } from "./places.js";

/** Runs `steps` in a folder of its own, unless they have succeeded for these pins before. */
function install(name: string, pins: string, steps: [string, ...string[]][]): string {
  const folder = join(WORK, name);
  const [source, done] = [join("lab/peers", pins), join(folder, "installed")];
  if (!existsSync(done) || !readFileSync(done).equals(readFileSync(source))) {
    console.error(`Installing ${source} into ${folder}`);
    mkdirSync(folder, { recursive: true });
    copyFileSync(source, join(folder, pins));
    for (const [program, ...args] of steps) execFileSync(program, args, { cwd: folder, stdio: ["ignore", 2, 2] });
    copyFileSync(source, done);
  }
  return folder;
}

/** A Python that has the peers. */
export function python(): string {
  const folder = install("python", "requirements.txt", [
    ["python3", "-m", "venv", "."],
    ["bin/pip", "install", "--quiet", "--requirement", "requirements.txt"],
  ]);
  return join(folder, "bin/python");
}

/** A path inside the peers' `node_modules`, which a task can import. */
export function npmPeer(path: string): string {
  const folder = install("npm", "package.json", [["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"]]);
  return join(folder, "node_modules", path);
}
