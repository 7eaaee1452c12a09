// The public API. Importing it starts nothing and touches no browser global.

export type { Layout, ReadOptions } from "../generated/engine.js";
export { CrossmatchError, type ErrorCode } from "./errors.js";
export { type CallOptions, release } from "./runtime/call.js";
export type { Progress } from "./runtime/runner.js";
export { type FileInput, readTable, type ReadTableOptions, readTexts, type Table, type TableInput, writeTable } from "./tables.js";

export * from "./graphs.js";
export * from "./links.js";
export * from "./sets.js";
export * from "./topics.js";
