// What every call accepts, and how it is parted from a job's own settings.

import { cancelled, CrossmatchError } from "../errors.js";
import type { Progress } from "./runner.js";

/** What every call accepts. */
export interface CallOptions {
  /** Aborting it rejects the call with the code `aborted`. Earlier results stay as they were. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** Settles like `work`, or rejects as soon as `signal` aborts. */
export function abortable<Value>(work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(cancelled());
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Parts a public call's options into those for the engine and those for the call. */
export function split<Options extends CallOptions>({ signal, onProgress, ...settings }: Options) {
  return [settings, { signal, onProgress }] as const;
}

/** A number for a wasm `usize`, which would silently wrap a negative or fractional one. `Infinity` means all. */
export function wholeNumber(name: string, value: number): number {
  if (!(value >= 0 && Math.floor(value) === value)) {
    throw new CrossmatchError("invalid-option", `${name} must be a whole number, not ${String(value)}`);
  }
  return Math.min(value, 2 ** 31 - 1);
}
