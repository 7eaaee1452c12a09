// What a worker and its owner say to each other.

import type { ErrorCode } from "../errors.js";

export type ModuleName = "tables" | "formats" | "topics" | "links" | "graphs" | "sets";

/** An argument that the worker builds once and keeps. `parts` are sent only to a worker that lacks it. */
export interface ResidentArgument {
  resident: number;
  className: string;
  parts?: unknown[];
}

export type Argument = { value: unknown } | ResidentArgument;

export type Request =
  | { type: "start"; module: ModuleName; code: WebAssembly.Module }
  | { type: "call"; id: number; module: ModuleName; name: string; args: Argument[] }
  | { type: "forget"; resident: number };

export type Reply =
  | { type: "progress"; id: number; stage: string; done: number }
  | { type: "result"; id: number; value: unknown }
  | { type: "error"; id: number; code: ErrorCode; message: string };
