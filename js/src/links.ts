import type * as engine from "../generated/links.js";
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
} from "../generated/links.js";
import { CrossmatchError } from "./errors.js";
import { engineOf } from "./runtime/engine.js";
import { packageFile } from "./runtime/files.js";
import { type CallOptions, split, wholeNumber } from "./runtime/options.js";
import { forget } from "./runtime/workers.js";
import type { Resident } from "./runtime/resident.js";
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
} from "../generated/links.js";

const { callSized, ownWorker, resident, withEngine } = engineOf<typeof engine>("links");

export interface LinkCallOptions extends LinkOptions, CallOptions {
  /** What `Linkage.save` returned. It supplies the columns and settings that are not given here. */
  learned?: FileInput;
}

const scorer = packageFile("models/links.xmatch", (bytes) => bytes);

type Parts = ConstructorParameters<typeof engine.Linkage>;

async function partsOf(left: string, right: string | undefined, options: LinkCallOptions): Promise<Parts> {
  const [{ learned, answers = [], ...settings }, { signal }] = split(options);
  return [left, right, await withEngine(scorer(), signal), { ...settings, answers }, learned ? await bytesOf(learned) : undefined];
}

async function runOnce<Name extends "linkageLinks" | "linkageClusters">(name: Name, parts: Parts, options: CallOptions) {
  const linkage = resident("Linkage", ...parts);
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
  readonly #worker = ownWorker();
  readonly #resident: Resident<engine.Linkage>;
  readonly #columns: LinkOptions["columns"];

  /** Use `openLinkage`. */
  constructor(parts: Parts) {
    this.#resident = resident("Linkage", ...parts);
    this.#columns = parts[3].columns;
  }

  summary(options?: CallOptions): Promise<LinkSummary> {
    return this.#worker.call("linkageSummary", [this.#resident], options);
  }

  /** Replaces the threshold, the cardinality and all answers, and learns from the answers. To undo one, leave it out. */
  async decide({ threshold, cardinality, answers = [] }: LinkDecisions, options?: CallOptions): Promise<LinkSummary> {
    const decisions = { threshold, cardinality, answers: [...answers] };
    try {
      const summary = await this.#worker.call("linkageDecide", [this.#resident, decisions], options);
      this.#resident.parts[3] = { ...decisions, columns: this.#columns };
      return summary;
    } catch (failure) {
      // The worker may have gone on to apply them.
      if (options?.signal?.aborted) await this.#worker.call("linkageDecide", [this.#resident, this.#resident.parts[3] as LinkDecisions]);
      throw failure;
    }
  }

  /** The accepted links of two tables. */
  links(options?: CallOptions): Promise<LinkResult> {
    return this.#worker.call("linkageLinks", [this.#resident], options);
  }

  /** The cluster of each row of a de-duplicated table. */
  clusters(options?: CallOptions): Promise<DedupeResult> {
    return this.#worker.call("linkageClusters", [this.#resident], options);
  }

  /** A page of the linked, doubtful or unlinked rows. */
  async list(tab: LinkTab, { offset = 0, limit = 50, ...options }: { offset?: number; limit?: number } & CallOptions = {}): Promise<ListedRows[]> {
    return this.#worker.call("linkageList", [this.#resident, tab, wholeNumber("offset", offset), wholeNumber("limit", limit)], options);
  }

  /** Two rows aligned, with what counts for and against linking them. */
  explain(rows: RowNumbers, options?: CallOptions): Promise<LinkExplanation> {
    return this.#worker.call("linkageExplain", [this.#resident, rows], options);
  }

  /** The pair whose answer would teach most, or nothing if no pair is in doubt. */
  nextQuestion(skipped: RowNumbers[] = [], options?: CallOptions): Promise<LinkExplanation | undefined> {
    return this.#worker.call("linkageQuestion", [this.#resident, skipped], options);
  }

  /** The bytes of a file that holds the links, or the joined table with unmatched rows kept. */
  async export(what: LinkExport, format: "csv" | "json" | "xlsx", options?: CallOptions): Promise<Uint8Array> {
    return writeTableJson(await this.#worker.call("linkageExport", [this.#resident, what], options), format, options);
  }

  /** The column pairs, the settings and what the answers taught, for the option `learned`. It holds no cell. */
  save(options?: CallOptions): Promise<Uint8Array> {
    return this.#worker.call("linkageLearned", [this.#resident], options);
  }

  /** Ends the worker, which frees its memory and fails calls under way and any later ones. */
  close(): void {
    this.#worker.close();
  }
}
