import type { DocumentColumns, Matches, TopicOptions } from "../generated/topics.js";
import { unpackMatches } from "./packed.js";
import { type CallOptions, split, wholeNumber } from "./runtime/options.js";
import { load } from "./runtime/platform.js";
import { bytesOf, type TableInput, tableJson } from "./tables.js";
import { TopicModel, topicsEngine } from "./topic-model.js";

export type {
  CompareOptions,
  CollectionSummary,
  Comparison,
  DocumentCard,
  DocumentColumns,
  DocumentFilter,
  DocumentList,
  ExplainedMatch,
  ExplainedMatches,
  Group,
  GroupProfile,
  Inferred,
  InferredDocuments,
  KnownMatch,
  Match,
  Matches,
  MatchOptions,
  Side,
  Topic,
  TopicOptions,
  TopicOverview,
  TopicShare,
} from "../generated/topics.js";

const { call, callSized, withEngine } = topicsEngine;
export type { TopicModel };

export interface FitOptions extends TopicOptions, CallOptions {
  /** Matches to learn from: `leftId` and `rightId` (or `left_id` and `right_id`), and optionally `label`. */
  known?: TableInput;
  /** A row for each group, with facts to show beside it. */
  facts?: TableInput;
}

export interface LoadTopicsOptions extends CallOptions {
  /** A published model's second file. By default it is beside the first, as NAME.documents.xmatch. */
  documents?: URL | string;
}

function prepare(left: TableInput, right: TableInput | null | undefined, options: FitOptions) {
  const [{ known, facts, ...settings }, callOptions] = split(options);
  const optional = Object.entries({ right, known, facts }).map(([role, table]) => (table ? tableJson(table, role) : ""));
  const tables = [tableJson(left, "left"), ...optional];
  return { tables, settings, callOptions, run: callSized(tables.reduce((sum, table) => sum + table.length, 0)) };
}

/** Fits topics and a ranker to two collections of documents, or to one. */
export async function fitTopics(left: TableInput, right?: TableInput | null, options: FitOptions = {}): Promise<TopicModel> {
  const { tables, settings, callOptions, run } = prepare(left, right, options);
  return TopicModel.open("", await run("fitTopics", [tables, settings], callOptions), undefined, callOptions);
}

/** The best matches of every left document. Quicker than `fitTopics` where no topics are wanted. */
export async function matchDocuments(
  left: TableInput,
  right?: TableInput | null,
  { top = 10, ...options }: FitOptions & { top?: number } = {},
): Promise<Matches> {
  const { tables, settings, callOptions, run } = prepare(left, right, options);
  return unpackMatches(await run("matchDocuments", [tables, settings, wholeNumber("top", top)], callOptions));
}

/** Which column a fit would take for each role. An empty name means none. */
export async function guessDocumentColumns(table: TableInput, options?: CallOptions): Promise<DocumentColumns> {
  return call("guessDocumentColumns", [tableJson(table, "documents")], options);
}

/** Opens a saved or published model, from its bytes, a file, a URL or, in Node, a path. */
export async function loadTopics(
  source: URL | string | Blob | ArrayBuffer | ArrayBufferView,
  { documents, ...options }: LoadTopicsOptions = {},
): Promise<TopicModel> {
  if (typeof source === "string" || source instanceof URL) {
    const beside = String(source).replace(/(\.xmatch)?(?=$|\?)/, ".documents.xmatch");
    return TopicModel.open(String(source), await withEngine(load(source, options.signal), options.signal), documents ?? beside, options);
  }
  // A copy, because the model goes on using these bytes.
  const bytes = new Uint8Array(await bytesOf(source));
  return TopicModel.open(source instanceof File ? source.name : "", bytes, documents, options);
}
