// Calls a wasm export in a worker. Quick calls share one worker; a long job gets its own, which cancelling ends.

import type * as engine from "../../generated/engine.js";
import type * as formats from "../../generated/formats.js";
import { CrossmatchError } from "../errors.js";
import type { ModuleName } from "./messages.js";
import { once } from "./once.js";
import { load } from "./platform.js";
import type { Resident } from "./resident.js";
import { type Progress, Runner } from "./runner.js";

/** What every call accepts. */
export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

type Arguments<Export> = Export extends (...args: infer Args) => unknown
  ? { [Index in keyof Args]: Args[Index] | Resident<Args[Index]> }
  : never;
type Result<Export> = Export extends (...args: never) => infer Value ? Value : never;
type Caller<Module> = <Name extends keyof Module & string>(
  name: Name,
  args: Arguments<Module[Name]>,
  options?: CallOptions,
) => Promise<Result<Module[Name]>>;

async function compile(url: URL): Promise<WebAssembly.Module> {
  const bytes = await load(url);
  return WebAssembly.compile(bytes).catch((cause: Error) => {
    const needs = "It needs WebAssembly SIMD, and `'wasm-unsafe-eval'` in the page's `script-src`";
    throw new CrossmatchError("load-failed", `Could not start ${url.href}. ${needs}. ${cause.message}`);
  });
}

// Bundlers find a file only where its URL is written out like this.
const compiled = {
  engine: once(() => compile(new URL("./engine.wasm", import.meta.url))),
  formats: once(() => compile(new URL("./formats.wasm", import.meta.url))),
};

let shared: Runner | undefined;
const dedicated = new Set<Runner>();

const cancelled = () => new CrossmatchError("aborted", "The call was cancelled.");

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

async function callShared(name: string, args: unknown[], { signal, onProgress }: CallOptions = {}): Promise<unknown> {
  const code = await abortable(compiled.engine(), signal);
  if (!shared || shared.ended) shared = new Runner("engine", code);
  return abortable(shared.call(name, args, onProgress), signal);
}

function callDedicated(module: ModuleName) {
  return async (name: string, args: unknown[], { signal, onProgress }: CallOptions = {}): Promise<unknown> => {
    const runner = new Runner(module, await abortable(compiled[module](), signal));
    dedicated.add(runner);
    try {
      return await abortable(runner.call(name, args, onProgress), signal);
    } finally {
      // Wasm memory never shrinks: only ending the worker gives it back.
      dedicated.delete(runner);
      runner.end(cancelled());
    }
  };
}

/** A worker that is kept between calls, for a resident that takes long to build. It starts when it is needed. */
export class OwnWorker {
  #runner?: Runner;
  #isClosed = false;

  readonly call = (async (name: string, args: unknown[], { signal, onProgress }: CallOptions = {}) => {
    const code = await abortable(compiled.engine(), signal);
    if (this.#isClosed) throw new CrossmatchError("released", "This result has been closed.");
    if (!this.#runner || this.#runner.ended) {
      this.#end();
      this.#runner = new Runner("engine", code);
      dedicated.add(this.#runner);
    }
    return abortable(this.#runner.call(name, args, onProgress), signal);
  }) as Caller<typeof engine>;

  close(): void {
    this.#isClosed = true;
    this.#end();
  }

  #end(): void {
    if (this.#runner && dedicated.delete(this.#runner)) this.#runner.end(cancelled());
  }
}

/** For work that takes a moment. */
export const call = callShared as Caller<typeof engine>;
/** For work that may take long. */
export const callLong = callDedicated("engine") as Caller<typeof engine>;
/** For HTML and spreadsheet files. */
export const callFormats = callDedicated("formats") as Caller<typeof formats>;

/** Inputs up to this size take less time than starting a worker is worth. */
const QUICK_BYTES = 100_000;

/** `call` or `callLong`, whichever suits an input of this size. */
export function callSized(bytes: number): Caller<typeof engine> {
  return bytes <= QUICK_BYTES ? call : callLong;
}

/** Parts a public call's options into those for the call and those for the engine. */
export function split<Options extends CallOptions>({ signal, onProgress, ...settings }: Options) {
  return [settings, { signal, onProgress }] as const;
}

/** Frees a resident's copy in the shared worker. It is built again if it is used again. */
export function forget(resident: Resident<unknown>): void {
  shared?.forget(resident.id);
}

/** Ends every worker, which frees their memory and fails calls under way. Models and results stay usable. */
export function release(): void {
  const reason = new CrossmatchError("released", "The workers were released while this call was under way.");
  for (const runner of [shared, ...dedicated]) runner?.end(reason);
  shared = undefined;
}

/** A number for a wasm `usize`, which would silently wrap a negative or fractional one. `Infinity` means all. */
export function wholeNumber(name: string, value: number): number {
  if (!(value >= 0 && Math.floor(value) === value)) {
    throw new CrossmatchError("invalid-option", `${name} must be a whole number, not ${String(value)}`);
  }
  return Math.min(value, 2 ** 31 - 1);
}
