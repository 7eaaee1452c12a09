// Seeded, invented text.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { WORK } from "./places.js";

const ONSETS = "b c d f g h j k l m n p r s t v w z br ch cl cr dr fl gr pl pr sh sp st th tr t s r n m l c".split(" ");
const VOWELS = "a e i o u a e i o e y ai ea ee ie io ou".split(" ");
const ENDINGS = ["", "", "", "", "", "", ..."n r s t l m d n r s ck ng nt rd st x".split(" ")];

export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = seed;
  }

  /** From 0 up to 1: a Weyl sequence through MurmurHash3's finaliser. */
  next(): number {
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  below(count: number): number {
    return Math.floor(this.next() * count);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  /** By Zipf's law, as words and names are: early items far more often. A larger `flatness` evens out the first few. */
  pickCommon<Item>(items: readonly Item[], flatness = 3): Item {
    return items[Math.floor(flatness * (1 + items.length / flatness) ** this.next() - flatness)]!;
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const keyed = items.map((item) => ({ item, key: this.next() }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }

  /** Distinct words that can be pronounced. */
  vocabulary(count: number): string[] {
    const syllable = () => this.pick(ONSETS) + this.pick(VOWELS) + this.pick(ENDINGS);
    const words = new Set<string>();
    while (words.size < count) words.add(repeat(this.pick([1, 2, 2, 2, 3]), syllable).join(""));
    return [...words];
  }

  phrase(vocabulary: readonly string[], length: number): string {
    return repeat(length, () => this.pickCommon(vocabulary)).join(" ");
  }

  /** Drops, replaces or adds one letter. */
  typo(text: string): string {
    const [at, kind] = [this.below(text.length), this.below(3)];
    return text.slice(0, at) + (kind === 0 ? "" : String.fromCharCode(97 + this.below(26))) + text.slice(kind === 2 ? at : at + 1);
  }
}

export function repeat<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Writes a file in the work folder, and gives its path. */
export function writeInput(name: string, content: string | Uint8Array): string {
  const path = join(WORK, name);
  writeFileSync(path, content);
  return path;
}

export function csv(columns: readonly string[], rows: readonly (readonly string[])[]): string {
  const quoted = (cell: string) => (/[",\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
  return [columns, ...rows].map((row) => `${row.map(quoted).join(",")}\n`).join("");
}
