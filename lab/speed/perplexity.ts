// One measure of held-out perplexity for every topic model: document completion (Wallach and others, 2009).
//
// A model gives only p(topic | word). Multiplied by each word's count in the training documents, that becomes its
// topics. A test document's topics come from its odd words, and its even words are predicted.

/** The smoothing of each word's count in a topic, which both contenders use in fitting. */
const ETA = 0.01;
const FOLD_IN_ROUNDS = 20;
/** Each model is scored with the prior on a document's topics that suits it best. */
const ALPHAS = [0.003, 0.01, 0.03, 0.1, 0.3];

/** Documents as lists of words. Every word of the last two is in the first. */
export interface Split {
  training: string[][];
  seen: string[][];
  hidden: string[][];
}

/** For each word, a number for each topic. */
export type WordRows = Map<string, ArrayLike<number>>;

const sum = (values: Float64Array) => values.reduce((total, value) => total + value, 0);

export class Topics {
  readonly #chances = new Map<string, Float64Array>();

  /** A word that `counts` lacks is spread evenly over the topics. */
  constructor(
    readonly split: Split,
    readonly count: number,
    counts: WordRows,
  ) {
    const uses = new Map<string, number>();
    for (const word of split.training.flat()) uses.set(word, (uses.get(word) ?? 0) + 1);
    const sizes = new Float64Array(count);
    for (const [word, used] of uses) {
      const given = Float64Array.from(counts.get(word) ?? []);
      const total = sum(given);
      const row = total > 0 ? given.map((part) => (used * part) / total + ETA) : new Float64Array(count).fill(used / count + ETA);
      row.forEach((part, topic) => (sizes[topic]! += part));
      this.#chances.set(word, row);
    }
    for (const row of this.#chances.values()) row.forEach((part, topic) => (row[topic] = part / sizes[topic]!));
  }

  /** With each document's topics folded in by EM, the same for every model. */
  perplexity(): number {
    return this.perplexityWith(this.split.seen.map((words) => this.#foldIn(words)));
  }

  /** With a model's own shares of each topic in the seen words. */
  perplexityWith(shares: ArrayLike<number>[]): number {
    const { seen, hidden } = this.split;
    const logs = ALPHAS.map(() => 0);
    for (const [document, words] of hidden.entries()) {
      const mix = Float64Array.from(shares[document]!);
      const [length, total] = [seen[document]!.length, sum(mix)];
      for (const word of words) {
        const row = this.#chances.get(word)!;
        const [own, flat] = [total > 0 ? dot(mix, row) / total : sum(row) / this.count, sum(row)];
        ALPHAS.forEach((alpha, at) => (logs[at]! += Math.log((length * own + alpha * flat) / (length + alpha * this.count))));
      }
    }
    return Math.exp(-Math.max(...logs) / hidden.flat().length);
  }

  #foldIn(words: string[]): Float64Array {
    const rows = words.map((word) => this.#chances.get(word)!);
    let mix = new Float64Array(this.count).fill(1);
    for (let round = 0; round < FOLD_IN_ROUNDS; round++) {
      const counts = new Float64Array(this.count).fill(1e-3);
      for (const row of rows) {
        const scale = 1 / dot(mix, row);
        for (let topic = 0; topic < this.count; topic++) counts[topic]! += mix[topic]! * row[topic]! * scale;
      }
      mix = counts;
    }
    return mix;
  }
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += a[at]! * b[at]!;
  return total;
}
