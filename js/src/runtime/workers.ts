// The workers that are alive. Quick calls share one; a long job has its own, which cancelling ends.

import { cancelled, CrossmatchError } from "../errors.js";
import { type Configuration, setSources, unloadFiles } from "./files.js";
import type { Resident } from "./resident.js";
import { Runner } from "./runner.js";

let shared: Runner | undefined;
const dedicated = new Set<Runner>();

export function sharedRunner(): Runner {
  if (!shared || shared.ended) shared = new Runner();
  return shared;
}

export function dedicatedRunner(): Runner {
  const runner = new Runner();
  dedicated.add(runner);
  return runner;
}

/** Wasm memory never shrinks: only ending the worker gives it back. */
export function dismiss(runner: Runner): void {
  dedicated.delete(runner);
  runner.end(cancelled());
}

/** Frees a resident's copy in the shared worker. It is built again if it is used again. */
export function forget(resident: Resident<unknown>): void {
  shared?.forget(resident.id);
}

export interface ReleaseOptions {
  /** Lets calls under way finish, and leaves open linkages alone. */
  whenIdle?: boolean;
}

/**
 * Ends every worker and lets go of the built-in models, which frees their memory and fails calls under way. Your
 * models and results stay usable.
 */
export function release({ whenIdle = false }: ReleaseOptions = {}): void {
  const reason = new CrossmatchError("released", "The workers were released while this call was under way.");
  if (whenIdle) {
    shared?.endWhenIdle(reason);
  } else {
    for (const runner of [shared, ...dedicated]) runner?.end(reason);
    dedicated.clear();
  }
  shared = undefined;
  unloadFiles();
}

/** Says where the library's wasm modules and models come from, if not from beside the package. */
export function configure(sources: Configuration): void {
  setSources(sources);
  release({ whenIdle: true });
}
