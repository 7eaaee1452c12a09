// The public API. Importing it starts nothing and touches no browser global.

/// <reference lib="esnext.disposable" preserve="true" />

export type { Layout, ReadOptions } from "../generated/tables.js";
export { CrossmatchError, type ErrorCode } from "./errors.js";
export type { Configuration, PackageFile } from "./runtime/files.js";
export type { CallOptions } from "./runtime/options.js";
export type { Progress } from "./runtime/runner.js";
export { configure, release, type ReleaseOptions } from "./runtime/workers.js";
export { type FileInput, readTable, type ReadTableOptions, readTexts, type Table, type TableInput, writeTable } from "./tables.js";

export * from "./graphs.js";
export * from "./links.js";
export * from "./sets.js";
export * from "./topics.js";
