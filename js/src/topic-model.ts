import type * as engine from "../generated/topics.js";
import { CrossmatchError } from "./errors.js";
import { unpackInferences, unpackMatches } from "./packed.js";
import { engineOf } from "./runtime/engine.js";
import { abortable, type CallOptions, split, wholeNumber } from "./runtime/options.js";
import { forget } from "./runtime/workers.js";
import { once } from "./runtime/once.js";
import { load } from "./runtime/platform.js";
import type { Resident } from "./runtime/resident.js";
import { type TableInput, tableJson } from "./tables.js";

export const topicsEngine = engineOf<typeof engine>("topics");
const { call, callLong, resident } = topicsEngine;

/** Inferring this much text takes about as long as starting a worker and opening a model in it. */
const SHARED_INFERENCE_BYTES = 2_000_000;

type Open = Resident<engine.OpenTopics>;

function text(name: string, value: unknown): string {
  if (typeof value !== "string") throw new CrossmatchError("invalid-input", `${name} must be text`);
  return value;
}

/** A fitted topic model. Get one from `fitTopics` or `loadTopics`. */
export class TopicModel {
  readonly #name: string;
  /** The first part, or the whole model until it is changed. */
  #summary: Uint8Array;
  /** The bytes that hold the documents, once they are here. */
  #documents?: Uint8Array;
  readonly #fetchDocuments: () => Promise<void>;
  #resident: Open;
  #overview!: engine.TopicOverview;
  /** Changes are made one after another, so that none is lost. */
  #changes: Promise<unknown> = Promise.resolve();

  private constructor(name: string, bytes: Uint8Array, documents?: URL | string) {
    this.#name = name;
    this.#summary = bytes;
    this.#resident = resident("OpenTopics", name, bytes);
    this.#fetchDocuments = once(async () => {
      if (this.#documents || documents === undefined) return;
      const fetched = await load(documents);
      await this.#change(() => this.#adopt(this.#summary, fetched));
    });
  }

  /** @internal */
  static async open(name: string, bytes: Uint8Array, documents: URL | string | undefined, options: CallOptions) {
    const model = new TopicModel(name, bytes, documents);
    model.#overview = await call("topicOverview", [model.#resident], options);
    if (model.#overview.hasDocuments) model.#documents = bytes;
    return model;
  }

  /** The left collection and, unless there is only one, the right. */
  get collections(): engine.CollectionSummary[] {
    return this.#overview.collections;
  }

  /** Largest first. A topic's id is its index here. */
  get topics(): engine.Topic[] {
    return this.#overview.topics;
  }

  /** Largest first. */
  get groups(): engine.Group[] {
    return this.#overview.groups;
  }

  get notes(): string[] {
    return this.#overview.notes;
  }

  /** All of the above, and how many matches are known and rejected. */
  get overview(): engine.TopicOverview {
    return this.#overview;
  }

  /** The topics of new text, written like the documents of `side`. */
  async infer(query: string, { side = "left", ...options }: { side?: engine.Side } & CallOptions = {}): Promise<engine.Inferred> {
    return call("inferTopics", [this.#resident, text("the query", query), side], options);
  }

  /** The topics of each row of a table of documents. */
  async inferAll(
    documents: TableInput,
    { side = "left", columns = {}, ...options }: { side?: engine.Side; columns?: engine.DocumentColumns } & CallOptions = {},
  ): Promise<engine.InferredDocuments> {
    const table = tableJson(documents, "documents");
    const isShort = table.length <= SHARED_INFERENCE_BYTES;
    // A worker of its own must open the model again, so it gets only the small first part.
    const model = isShort ? this.#resident : resident("OpenTopics", this.#name, await call("topicSummary", [this.#resident], options));
    return unpackInferences(await (isShort ? call : callLong)("inferTable", [model, table, columns, side], options));
  }

  /** Ranked matches with their reasons. `query` is a document's id or title, or else new text. */
  async matches(query: string, options: engine.MatchOptions & CallOptions = {}): Promise<engine.ExplainedMatches> {
    const [settings, callOptions] = split(options);
    return call("explainMatches", [await this.#whole(options), text("the query", query), settings], callOptions);
  }

  /** The best matches of every left document, known pairs left out. */
  async matchAll({ top = 10, ...options }: { top?: number } & CallOptions = {}): Promise<engine.Matches> {
    return unpackMatches(await callLong("matchAll", [await this.#whole(options), wholeNumber("top", top)], options));
  }

  /** The figures of a radar chart of these groups, with each one's facts, rivals and years. */
  async compare(groups: string[], options: engine.CompareOptions & CallOptions = {}): Promise<engine.Comparison> {
    if (!Array.isArray(groups)) throw new CrossmatchError("invalid-input", "groups must be an array of names");
    const [settings, callOptions] = split(options);
    return call("compareGroups", [this.#resident, groups.map((group) => text("a group", group)), settings], callOptions);
  }

  /** Documents by side, group, topic or name. */
  async documents(filter: engine.DocumentFilter & CallOptions = {}): Promise<engine.DocumentList> {
    const [settings, callOptions] = split(filter);
    return call("listDocuments", [await this.#whole(filter), settings], callOptions);
  }

  async rename(topic: number, title: string, options?: CallOptions): Promise<void> {
    const [id, checked] = [wholeNumber("topic", topic), text("the title", title)];
    await this.#change(async () => this.#adopt(await call("renameTopic", [this.#resident, id, checked], options)));
  }

  /** Confirms or rejects matches, or takes answers back, and learns the ranking again. */
  async answer(answers: engine.KnownMatch[], options: CallOptions = {}): Promise<void> {
    await this.#whole(options);
    await this.#change(async () => this.#adopt(await callLong("answerMatches", [this.#resident, answers], options)));
  }

  /** Gives the documents of a model that was published without text their titles and texts, by id. */
  async attachText(side: engine.Side, documents: TableInput, options: CallOptions = {}): Promise<void> {
    await this.#whole(options);
    await this.#change(async () => {
      const whole = await callLong("attachText", [this.#resident, side, tableJson(documents, "documents")], options);
      await this.#adopt(whole, whole);
    });
  }

  /** The whole model, with its documents' text, as the bytes of one `.xmatch` file. */
  async save(options: CallOptions = {}): Promise<Uint8Array> {
    await this.#changes;
    return call("saveTopics", [await this.#whole(options)], options);
  }

  /**
   * The model as two files to serve side by side, NAME.xmatch and NAME.documents.xmatch. Unless `text` is true, they
   * hold of each document only its id, group, year, topics and 40 weightiest terms.
   */
  async publish({ text = false, ...options }: { text?: boolean } & CallOptions = {}): Promise<{ model: Uint8Array; documents: Uint8Array }> {
    await this.#changes;
    const [model, documents] = await callLong("publishTopics", [await this.#whole(options), text === true], options);
    return { model: model!, documents: documents! };
  }

  /** Frees the worker's copy. The model stays usable. */
  release(): void {
    forget(this.#resident);
  }

  async #whole({ signal, onProgress }: CallOptions): Promise<Open> {
    if (!this.#documents) onProgress?.({ stage: "Loading the documents", done: 0 });
    await abortable(this.#fetchDocuments(), signal);
    return this.#resident;
  }

  #change(change: () => Promise<void>): Promise<void> {
    const done = this.#changes.then(change);
    this.#changes = done.catch(() => undefined);
    return done;
  }

  /** Switches to new bytes, once they have been opened without fault. */
  async #adopt(summary: Uint8Array, documents = this.#documents): Promise<void> {
    const opened = resident("OpenTopics", this.#name, summary, documents === summary ? undefined : documents);
    this.#overview = await call("topicOverview", [opened]);
    forget(this.#resident);
    [this.#summary, this.#documents, this.#resident] = [summary, documents, opened];
  }
}
