import type { ErrorCode as EngineErrorCode } from "../generated/tables.js";

/** The engine's codes, and those for what can go wrong around it. */
export type ErrorCode = EngineErrorCode | "aborted" | "load-failed" | "worker-failed" | "released";

/** What every call rejects with. `code` is stable; `message` is for people. */
export class CrossmatchError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
    // The platform's name for a cancelled call, which callers already test for.
    this.name = code === "aborted" ? "AbortError" : "CrossmatchError";
  }
}

export const cancelled = () => new CrossmatchError("aborted", "The call was cancelled.");
