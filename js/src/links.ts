import type * as engine from "../generated/engine.js";
import type {
  DedupeResult,
  LinkDecisions,
  LinkExplanation,
  LinkExport,
  LinkOptions,
  LinkResult,
  LinkSummary,
  LinkTab,
  ListedRows,
  RowNumbers,
} from "../generated/engine.js";
import { CrossmatchError } from "./errors.js";
import { abortable, type CallOptions, callSized, forget, OwnWorker, split } from "./runtime/call.js";
import { once } from "./runtime/once.js";
import { load } from "./runtime/platform.js";
import { Resident } from "./runtime/resident.js";
import { bytesOf, type FileInput, tableJson, type TableInput, writeTableJson } from "./tables.js";

export type {
  Agreement,
  Answer,
  Cardinality,
  ClusteredRow,
  ColumnPair,
  DedupeResult,
  FieldExplanation,
  Link,
  LinkDecisions,
  LinkExplanation,
  LinkExport,
  LinkReason,
  LinkResult,
  LinkSummary,
  LinkTab,
  ListedRows,
  MarkedText,
  RowNumbers,
} from "../generated/engine.js";

export interface LinkCallOptions extends LinkOptions, CallOptions {
  /** What `Linkage.save` returned. It supplies the columns and settings that are not given here. */
  learned?: FileInput;
}

const scorer = once(() => load(new URL("./models/links.xmatch", import.meta.url)));

type Parts = ConstructorParameters<typeof engine.Linkage>;

async function partsOf(left: string, right: string | undefined, options: LinkCallOptions): Promise<Parts> {
  const [{ learned, answers = [], ...settings }, { signal }] = split(options);
  return [left, right, await abortable(scorer(), signal), { ...settings, answers }, learned ? await bytesOf(learned) : undefined];
}

async function runOnce<Name extends "linkageLinks" | "linkageClusters">(name: Name, parts: Parts, options: CallOptions) {
  const linkage = Resident.of("Linkage", ...parts);
  try {
    const call = callSized(parts[0].length + (parts[1]?.length ?? 0));
    return (await call<"linkageLinks" | "linkageClusters">(name, [linkage], options)) as ReturnType<(typeof engine)[Name]>;
  } finally {
    forget(linkage);
  }
}

/** Finds the rows of two tables that are the same thing. It needs no labels and no settings. */
export async function link(left: TableInput, right: TableInput, options: LinkCallOptions = {}): Promise<LinkResult> {
  return runOnce("linkageLinks", await partsOf(tableJson(left, "left"), tableJson(right, "right"), options), options);
}

/** Groups the rows of one table that are the same thing. */
export async function dedupe(table: TableInput, options: LinkCallOptions = {}): Promise<DedupeResult> {
  return runOnce("linkageClusters", await partsOf(tableJson(table, "table"), undefined, options), options);
}

/** Links two tables, or de-duplicates one, and keeps the result open for review. Close it when done. */
export async function openLinkage(
  tables: readonly [TableInput] | readonly [TableInput, TableInput],
  options: LinkCallOptions = {},
): Promise<Linkage> {
  if (!Array.isArray(tables) || ![1, 2].includes(tables.length)) {
    throw new CrossmatchError("invalid-input", "expected [left, right] to link, or [table] to de-duplicate");
  }
  const isPair = tables.length === 2;
  const [left, right] = [tableJson(tables[0], isPair ? "left" : "table"), isPair ? tableJson(tables[1], "right") : undefined];
  const linkage = new Linkage(await partsOf(left, right, options));
  try {
    await linkage.summary(options);
    return linkage;
  } catch (failure) {
    linkage.close();
    throw failure;
  }
}

/** Equal for tables with the same columns and cells in the same order: a key under which to keep their answers. */
export async function tableFingerprint(table: TableInput, options?: CallOptions): Promise<string> {
  const json = tableJson(table, "table");
  return callSized(json.length)("tableFingerprint", [json], options);
}

/** A result that is open for review, in a worker of its own. If that worker is lost, the next call builds it again. */
export class Linkage {
  readonly #worker = new OwnWorker();
  readonly #resident: Resident<engine.Linkage>;
  readonly #columns: LinkOptions["columns"];

  /** Use `openLinkage`. */
  constructor(parts: Parts) {
    this.#resident = Resident.of("Linkage", ...parts);
    this.#columns = parts[3].columns;
  }

  summary(options?: CallOptions): Promise<LinkSummary> {
    return this.#worker.call("linkageSummary", [this.#resident], options);
  }

  /** Replaces the threshold, the cardinality and all answers, and learns from the answers. To undo one, leave it out. */
  async decide({ threshold, cardinality, answers = [] }: LinkDecisions): Promise<LinkSummary> {
    const decisions = { threshold, cardinality, answers: [...answers] };
    const summary = await this.#worker.call("linkageDecide", [this.#resident, decisions]);
    this.#resident.parts[3] = { ...decisions, columns: this.#columns };
    return summary;
  }

  links(): Promise<LinkResult> {
    return this.#worker.call("linkageLinks", [this.#resident]);
  }

  clusters(): Promise<DedupeResult> {
    return this.#worker.call("linkageClusters", [this.#resident]);
  }

  list(tab: LinkTab, { offset = 0, limit = 50 } = {}): Promise<ListedRows[]> {
    return this.#worker.call("linkageList", [this.#resident, tab, offset, limit]);
  }

  /** Two rows aligned, with what counts for and against linking them. */
  explain(rows: RowNumbers): Promise<LinkExplanation> {
    return this.#worker.call("linkageExplain", [this.#resident, rows]);
  }

  /** The pair whose answer would teach most, or nothing if no pair is in doubt. */
  nextQuestion(skipped: RowNumbers[] = []): Promise<LinkExplanation | undefined> {
    return this.#worker.call("linkageQuestion", [this.#resident, skipped]);
  }

  /** The bytes of a file that holds the links, or the joined table with unmatched rows kept. */
  async export(what: LinkExport, format: "csv" | "json" | "xlsx", options?: CallOptions): Promise<Uint8Array> {
    return writeTableJson(await this.#worker.call("linkageExport", [this.#resident, what], options), format, options);
  }

  /** The column pairs, the settings and what the answers taught, for the option `learned`. It holds no cell. */
  save(): Promise<Uint8Array> {
    return this.#worker.call("linkageLearned", [this.#resident]);
  }

  /** Ends the worker, which frees its memory and fails calls under way and any later ones. */
  close(): void {
    this.#worker.close();
  }
}
