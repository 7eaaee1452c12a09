// Where things are. The command runs in the repository's root.

import { mkdirSync } from "node:fs";
import { resolve } from "node:path";

const target = resolve(process.env.CARGO_TARGET_DIR ?? "target");

export const LIBRARY = resolve("pkg");
export const PROGRAM = resolve(target, "release/crossmatch");
/** Holds the peers and the generated inputs. */
export const WORK = resolve(target, "speed");
/** `cargo xtask bench --scalar` puts a build without simd128 here. */
export const SCALAR_LIBRARY = process.argv.includes("--scalar") ? resolve(WORK, "scalar") : undefined;
export const DATA = process.env.CROSSMATCH_DATA && resolve(process.env.CROSSMATCH_DATA);

mkdirSync(WORK, { recursive: true });

/** A file of the evaluation data. */
export function dataFile(...path: string[]): string {
  if (!DATA) throw new Error("CROSSMATCH_DATA is not set");
  return resolve(DATA, ...path);
}
