import type { Classification, ClassifyOptions, Completion, ExpandOptions, Expansion, MapPoint, SetMethod } from "../generated/sets.js";
import { CrossmatchError } from "./errors.js";
import { choosePacks, type PackOptions, setsEngine } from "./pack.js";
import { type CallOptions, split } from "./runtime/options.js";
import { type TableInput, tableJson } from "./tables.js";

export type {
  ClassCorrection,
  ClassGuess,
  Classification,
  ClassifyOptions,
  ClassKind,
  ColumnClass,
  Completion,
  ExpandOptions,
  Expansion,
  MapPoint,
  MissingFact,
  OwnClassSummary,
  SetMethod,
  Suggestion,
} from "../generated/sets.js";

const { call, callSized } = setsEngine;
export { compilePack, loadPack, type Pack, type PackOptions } from "./pack.js";

/** A worker of its own must unpack the pack again, which takes as long as classifying a table of a few megabytes. */
const runnerFor = (json: string) => callSized(json.length / 20);

function nameList(names: readonly string[]): string[] {
  if (!Array.isArray(names)) throw new CrossmatchError("invalid-input", "expected an array of names");
  return names.map((name) => String(name ?? ""));
}

/** What each column holds, and which column is the key. */
export async function classifyColumns(table: TableInput, options: ClassifyOptions & PackOptions = {}): Promise<Classification> {
  const json = tableJson(table, "table");
  const [own, builtIn, rest] = await choosePacks("classes", options);
  const [settings, callOptions] = split(rest);
  return runnerFor(json)("classifyColumns", [own, builtIn, json, settings], callOptions);
}

/** The entities in a table that the packs lack, or have not placed in their column's class. */
export async function completePack(table: TableInput, options: ClassifyOptions & PackOptions = {}): Promise<Completion> {
  const json = tableJson(table, "table");
  const [own, builtIn, rest] = await choosePacks("classes", options);
  const [settings, callOptions] = split(rest);
  return runnerFor(json)("completePack", [own, builtIn, json, settings], callOptions);
}

/** Places on a flat map for the columns that hold names, and for the classes around them. */
export async function mapColumns(table: TableInput, options: PackOptions = {}): Promise<MapPoint[]> {
  const json = tableJson(table, "table");
  const [own, builtIn, callOptions] = await choosePacks("classes", options);
  return runnerFor(json)("mapColumns", [own, builtIn, json], callOptions);
}

/** More names of the same kind as two or more. */
export async function expandSet(names: readonly string[], options: ExpandOptions & PackOptions = {}): Promise<Expansion> {
  const [own, builtIn, rest] = await choosePacks("names", options);
  const [settings, callOptions] = split(rest);
  return call("expandSet", [own, builtIn, nameList(names), settings], callOptions);
}

/** One unit vector for a set of names, whatever their order. */
export async function embedSet(names: readonly string[], options: { method?: SetMethod } & PackOptions = {}): Promise<Float32Array> {
  const [own, builtIn, { method, ...callOptions }] = await choosePacks("classes", options);
  return call("embedSet", [own, builtIn, nameList(names), method], callOptions);
}

/** Every class that a column can be given. */
export async function classNames(options: PackOptions = {}): Promise<string[]> {
  const [own, builtIn, callOptions] = await choosePacks("classes", options);
  return call("classNames", [own, builtIn], callOptions);
}

/** A classification as CSV on the Web metadata, for the table saved as the CSV file `fileName`. */
export async function toCsvw(classification: Classification, fileName: string, options?: CallOptions): Promise<string> {
  return call("toCsvw", [classification, fileName], options);
}
