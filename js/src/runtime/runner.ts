// One worker, seen from outside: the calls that it owes, and the residents that it holds.

import workerSource from "../../generated/worker.txt";
import { CrossmatchError } from "../errors.js";
import type { Argument, ModuleName, Reply } from "./messages.js";
import { ALLOW_WORKERS, platform, type Thread } from "./platform.js";
import { Resident } from "./resident.js";

export interface Progress {
  /** What is being done, in words fit to show. */
  stage: string;
  /** The share of the whole job that is done, from 0 to 1. */
  done: number;
}

export interface Compiled {
  module: ModuleName;
  code: WebAssembly.Module;
}

interface Pending {
  resolve(value: unknown): void;
  reject(error: CrossmatchError): void;
  onProgress?: (progress: Progress) => void;
}

export class Runner {
  ended = false;
  readonly #thread: Thread;
  readonly #pending = new Map<number, Pending>();
  readonly #residents = new Set<number>();
  readonly #modules = new Set<ModuleName>();
  #calls = 0;
  #onIdle?: () => void;

  constructor() {
    const failure = (cause: string) => new CrossmatchError("worker-failed", `The worker could not run. ${cause}`);
    try {
      this.#thread = platform.spawn(
        workerSource,
        (reply) => this.#receive(reply),
        (cause) => this.end(failure(cause)),
      );
    } catch (cause) {
      throw failure(`${(cause as Error).message} ${ALLOW_WORKERS}`);
    }
  }

  call({ module, code }: Compiled, name: string, args: unknown[], onProgress?: Pending["onProgress"]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const id = ++this.#calls;
      if (!this.#modules.has(module)) this.#thread.send({ type: "start", module, code });
      this.#modules.add(module);
      try {
        this.#thread.send({ type: "call", id, module, name, args: args.map((value) => this.#argument(value)) });
      } catch (cause) {
        this.#thread.setBusy(this.#pending.size > 0);
        throw new CrossmatchError("invalid-option", `Options must be plain data: ${(cause as Error).message}`);
      }
      for (const value of args) if (value instanceof Resident) this.#residents.add(value.id);
      this.#pending.set(id, { resolve, reject, onProgress });
      this.#thread.setBusy(true);
    });
  }

  forget(resident: number): void {
    if (this.#residents.delete(resident)) this.#thread.send({ type: "forget", resident });
  }

  /** Ends the worker, and fails the calls that it still owes with `reason`. */
  end(reason: CrossmatchError): void {
    this.ended = true;
    this.#thread.end();
    for (const pending of this.#pending.values()) pending.reject(reason);
    this.#pending.clear();
  }

  endWhenIdle(reason: CrossmatchError): void {
    this.#onIdle = () => this.end(reason);
    if (this.#pending.size === 0) this.#onIdle();
  }

  #argument(value: unknown): Argument {
    if (!(value instanceof Resident)) return { value };
    const parts = this.#residents.has(value.id) ? undefined : value.parts;
    return { resident: value.id, className: value.className, parts };
  }

  #receive(reply: Reply): void {
    const pending = this.#pending.get(reply.id);
    if (reply.type === "progress") return pending?.onProgress?.({ stage: reply.stage, done: reply.done });
    // After a trap the module's memory cannot be trusted.
    if (reply.type === "error" && reply.code === "worker-failed") {
      return this.end(new CrossmatchError(reply.code, reply.message));
    }
    this.#pending.delete(reply.id);
    this.#thread.setBusy(this.#pending.size > 0);
    if (reply.type === "result") pending?.resolve(reply.value);
    else pending?.reject(new CrossmatchError(reply.code, reply.message));
    if (this.#pending.size === 0) this.#onIdle?.();
  }
}
