import type * as engine from "../generated/graphs.js";
import { engineOf } from "./runtime/engine.js";
import { packageFile } from "./runtime/files.js";
import { type CallOptions, split } from "./runtime/options.js";
import { forget } from "./runtime/workers.js";
import type { Resident } from "./runtime/resident.js";
import { type TableInput, tableJson } from "./tables.js";

export type {
  GraphAnswer,
  GraphExplanation,
  GraphLink,
  GraphLinkResult,
  GraphPage,
  GraphPair,
  GraphQuery,
  NodeType,
  StageCounts,
} from "../generated/graphs.js";

const { call, callSized, resident, withEngine } = engineOf<typeof engine>("graphs");

export interface LinkGraphsOptions extends engine.GraphLinkOptions, CallOptions {}

const networks = packageFile("models/graphs.xmatch", (bytes) => bytes);

async function prepare(left: TableInput, right: TableInput, options: LinkGraphsOptions) {
  const [{ answers = [], ...settings }, callOptions] = split(options);
  const tables = [tableJson(left, "left"), tableJson(right, "right")] as const;
  const model = await withEngine(networks(), options.signal);
  const args: Parameters<typeof engine.linkGraphs> = [...tables, model, { ...settings, answers }];
  return { args, model, callOptions, run: callSized(tables[0].length + tables[1].length) };
}

/** Links two bibliographies' venues, then papers, then authors. Each is a table of nodes, or a list of papers. */
export async function linkGraphs(left: TableInput, right: TableInput, options: LinkGraphsOptions = {}): Promise<engine.GraphLinkResult> {
  const { args, callOptions, run } = await prepare(left, right, options);
  return run("linkGraphs", args, callOptions);
}

/** As `linkGraphs`, but keeps the result open for listing and explaining. */
export async function openGraphLinkage(left: TableInput, right: TableInput, options: LinkGraphsOptions = {}): Promise<GraphLinkage> {
  const { args, model, callOptions, run } = await prepare(left, right, options);
  return new GraphLinkage(resident("OpenGraphs", await run("linkGraphsForReview", args, callOptions), model));
}

export class GraphLinkage {
  readonly #resident: Resident<engine.OpenGraphs>;

  /** Use `openGraphLinkage`. */
  constructor(resident: Resident<engine.OpenGraphs>) {
    this.#resident = resident;
  }

  result(options?: CallOptions): Promise<engine.GraphLinkResult> {
    return call("graphResult", [this.#resident], options);
  }

  /** Linked or doubtful pairs of one type, each with a description of both nodes. */
  list(query: engine.GraphQuery & CallOptions): Promise<engine.GraphPage> {
    const [settings, options] = split(query);
    return call("graphPage", [this.#resident, settings], options);
  }

  /** The similarity matrices behind a pair of papers, or the subgraph and attention behind a pair of authors. */
  explain({ type, leftId, rightId }: Omit<engine.GraphLink, "probability">, options?: CallOptions): Promise<engine.GraphExplanation> {
    return call("graphExplanation", [this.#resident, type, String(leftId), String(rightId)], options);
  }

  /** Frees the worker's copy. The linkage stays usable. */
  release(): void {
    forget(this.#resident);
  }
}
