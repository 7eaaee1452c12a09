// Runs inside each worker: starts one wasm module, and calls its exports by name.

import * as engine from "../../generated/engine.js";
import * as formats from "../../generated/formats.js";
import type { ErrorCode } from "../errors.js";
import type { Argument, Reply, Request } from "./messages.js";

interface Freeable {
  free(): void;
}

const PROGRESS_INTERVAL_MS = 50;

let wasmExports: Record<string, unknown> = {};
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

function valueOf(argument: Argument): unknown {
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

async function call(id: number, name: string, args: Argument[]): Promise<void> {
  for (const argument of args) {
    if ("resident" in argument && argument.parts) residents.set(argument.resident, { parts: argument.parts });
  }
  try {
    await started;
    running = { id, stage: "", reportedAt: 0 };
    const value = (wasmExports[name] as (...args: unknown[]) => unknown)(...args.map(valueOf));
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
    const module = { engine, formats }[request.module];
    wasmExports = module;
    started = module.default({ module_or_path: request.code });
  } else if (request.type === "call") {
    void call(request.id, request.name, request.args);
  } else {
    void forget(request.resident);
  }
};
