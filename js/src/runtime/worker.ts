// Runs inside each worker: starts the wasm modules that it is sent, and calls their exports by name.

import * as formats from "../../generated/formats.js";
import * as graphs from "../../generated/graphs.js";
import * as links from "../../generated/links.js";
import * as sets from "../../generated/sets.js";
import * as tables from "../../generated/tables.js";
import * as topics from "../../generated/topics.js";
import type { ErrorCode } from "../errors.js";
import type { Argument, ModuleName, Reply, Request } from "./messages.js";

interface Freeable {
  free(): void;
}

const PROGRESS_INTERVAL_MS = 50;

const modules = { formats, graphs, links, sets, tables, topics };
/** Calls wait for this, which keeps them in order. */
let started: Promise<unknown> = Promise.resolve();
// Built on first use, so that a damaged model fails each call that needs it in the same way.
const residents = new Map<number, { parts: unknown[]; built?: Freeable }>();
let running = { id: 0, stage: "", reportedAt: 0 };

function reply(message: Reply, transfer: Transferable[] = []): void {
  self.postMessage(message, { transfer });
}

// The wasm modules import this by name.
function reportProgress(stage: string, done: number): void {
  const now = performance.now();
  if (stage === running.stage && now - running.reportedAt < PROGRESS_INTERVAL_MS) return;
  running = { id: running.id, stage, reportedAt: now };
  reply({ type: "progress", id: running.id, stage, done });
}
Object.assign(globalThis, { reportProgress });

function valueOf(argument: Argument, wasmExports: Record<string, unknown>): unknown {
  if ("value" in argument) return argument.value;
  const resident = residents.get(argument.resident)!;
  const Class = wasmExports[argument.className] as new (...parts: unknown[]) => Freeable;
  resident.built ??= new Class(...resident.parts);
  resident.parts = [];
  return resident.built;
}

function describe(failure: unknown): { code: ErrorCode; message: string } {
  if (!(failure instanceof Error)) return failure as { code: ErrorCode; message: string };
  if (failure instanceof TypeError) return { code: "invalid-input", message: failure.message };
  const message = `The job stopped unexpectedly (${failure.message}). If the input is very large, use the command line.`;
  return { code: "worker-failed", message };
}

async function call(id: number, module: ModuleName, name: string, args: Argument[]): Promise<void> {
  for (const argument of args) {
    if ("resident" in argument && argument.parts) residents.set(argument.resident, { parts: argument.parts });
  }
  try {
    await started;
    running = { id, stage: "", reportedAt: 0 };
    const wasmExports: Record<string, unknown> = modules[module];
    const value = (wasmExports[name] as (...args: unknown[]) => unknown)(...args.map((argument) => valueOf(argument, wasmExports)));
    reply({ type: "result", id, value }, value instanceof Uint8Array ? [value.buffer] : []);
  } catch (failure) {
    reply({ type: "error", id, ...describe(failure) });
  }
}

async function forget(resident: number): Promise<void> {
  const forgotten = residents.get(resident);
  // Waits behind the calls that came before it.
  await started;
  forgotten?.built?.free();
  residents.delete(resident);
}

self.onmessage = ({ data: request }: MessageEvent<Request>) => {
  if (request.type === "start") {
    started = started.then<unknown>(() => modules[request.module].default({ module_or_path: request.code }));
  } else if (request.type === "call") {
    void call(request.id, request.module, request.name, request.args);
  } else {
    void forget(request.resident);
  }
};
