import type * as formats from "../generated/formats.js";
import type * as engine from "../generated/tables.js";
import type { Layout, PackedReading, ReadOptions } from "../generated/tables.js";
import { CrossmatchError } from "./errors.js";
import { engineOf } from "./runtime/engine.js";
import { type CallOptions, split } from "./runtime/options.js";

const { callSized } = engineOf<typeof engine>("tables");
const callFormats = engineOf<typeof formats>("formats").callLong;

/** A table that has been read. Every cell is the text that it was in the file. */
export interface Table {
  name: string;
  columns: string[];
  rows: string[][];
  /** What the user should know about how it was read. */
  notes: string[];
  /** What was guessed. Pass a part of it back to `readTable`, changed, to overrule the guess. */
  readonly layout: Layout;
  /** How many rows were read, and the first hundred. Unlike `rows`, these cost nothing for a large table. */
  readonly rowCount: number;
  readonly preview: string[][];
}

/** What `readTable` returns, anything else with columns and rows, or an array of objects. */
export type TableInput = { name?: string; columns: readonly string[]; rows: readonly (readonly unknown[])[] } | readonly object[];

/** A file, its bytes, or its text. */
export type FileInput = Blob | ArrayBuffer | ArrayBufferView | string;

export interface ReadTableOptions extends ReadOptions, CallOptions {
  /** For messages. A `File` has its own. */
  name?: string;
}

/** The JSON of the rows of each table whose `rows` nobody has touched. */
const untouchedRows = new WeakMap<object, string>();

function unpack({ rowsJson, ...rest }: PackedReading): Table {
  let rows: string[][] | undefined;
  const table = {
    ...rest,
    get rows() {
      untouchedRows.delete(table);
      return (rows ??= JSON.parse(rowsJson) as string[][]);
    },
    set rows(replacement) {
      untouchedRows.delete(table);
      rows = replacement;
    },
  };
  untouchedRows.set(table, rowsJson);
  return table;
}

/** A table as the engine takes it. `role` names it in messages. */
export function tableJson(table: TableInput, role: string): string {
  if (typeof table !== "object" || table === null || !(Array.isArray(table) || "columns" in table)) {
    throw new CrossmatchError("invalid-input", `${role}: expected an array of objects, or what readTable returns`);
  }
  const json = (value: unknown) => {
    try {
      return JSON.stringify(value);
    } catch {
      // Only now, because a replacer makes every table several times slower. Databases return ids as BigInt.
      return JSON.stringify(value, (_, cell: unknown) => (typeof cell === "bigint" ? String(cell) : cell));
    }
  };
  if (Array.isArray(table) || !("columns" in table)) return json(table);
  const rows = untouchedRows.get(table) ?? json(table.rows);
  return `{"name":${json(table.name || role)},"columns":${json(table.columns)},"rows":${rows}}`;
}

export async function bytesOf(file: FileInput): Promise<Uint8Array> {
  if (typeof file === "string") return new TextEncoder().encode(file);
  if (ArrayBuffer.isView(file)) return new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  if (!(file instanceof Blob)) throw new CrossmatchError("invalid-input", "expected a File, a Blob, bytes or text");
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    const name = file instanceof File ? `${file.name}: ` : "";
    throw new CrossmatchError("unreadable-file", `${name}this is a folder, or has changed or moved since it was chosen; choose the file again`);
  }
}

/** The limit that the reader enforces. A longer file would fail while it is loaded, with no word of why. */
const MOST_BYTES = 500_000_000;

async function tableBytes(file: FileInput, name: string): Promise<Uint8Array> {
  if (file instanceof Blob && file.size > MOST_BYTES) {
    const cause = `this is over the limit of ${MOST_BYTES.toLocaleString("en")} bytes in a file, packed or unpacked; split it up`;
    throw new CrossmatchError("too-large", name ? `${name}: ${cause}` : cause);
  }
  return bytesOf(file);
}

/** Reads CSV, TSV, JSON, JSON Lines, an HTML table or a workbook, gzipped or not. */
export async function readTable(file: FileInput, options: ReadTableOptions = {}): Promise<Table> {
  const [{ name = file instanceof File ? file.name : "", ...settings }, call] = split(options);
  const bytes = await tableBytes(file, name);
  if (typeof file === "string") settings.encoding = "utf-8";
  const light = await callSized(bytes.length)("readTable", [name, bytes, settings], call);
  return unpack(light ?? (await callFormats("readTable", [name, bytes, settings], call)));
}

/** Makes a table of documents from plain text files: a row for each, with its name as `id` and its `text`. */
export async function readTexts(files: Iterable<File>, options: ReadTableOptions = {}): Promise<Table> {
  const [{ name = "Text files", ...settings }, call] = split(options);
  const all = [...files];
  const contents = await Promise.all(all.map((file) => tableBytes(file, file.name)));
  const size = all.reduce((sum, file) => sum + file.size, 0);
  return unpack({ ...(await callSized(size)("readTexts", [all.map((file) => file.name), contents, settings], call)), name });
}

/** A table as the bytes of a file. In CSV and xlsx, text that looks like a formula stays text. */
export async function writeTable(table: TableInput, format: "csv" | "json" | "xlsx", options?: CallOptions): Promise<Uint8Array> {
  return writeTableJson(tableJson(table, "table"), format, options);
}

export async function writeTableJson(json: string, format: "csv" | "json" | "xlsx", options?: CallOptions): Promise<Uint8Array> {
  if (format === "xlsx") return callFormats("writeXlsx", [json], options);
  if (format === "csv") return callSized(json.length)("writeCsv", [json], options);
  if (format === "json") return callSized(json.length)("writeJson", [json], options);
  throw new CrossmatchError("invalid-option", `"${String(format)}" is not a format; use csv, json or xlsx`);
}
