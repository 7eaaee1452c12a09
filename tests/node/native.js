// Runs the native command line, to compare wasm with it.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Native code fuses multiplications and additions and wasm does not, so their figures may differ by this much. */
export const TOLERANCE = 1e-3;

const program = process.env.CROSSMATCH_PROGRAM ?? fileURLToPath(new URL("../../target/debug/crossmatch", import.meta.url));

/** The standard output of `crossmatch ...args`, run in a scratch folder that holds `files` (name to contents). */
export function native(args, files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "crossmatch-"));
  try {
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
    return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
