// Invented tables and bibliographies. A thing has the same id on both sides, which is the truth that quality is scored on.

import { csv, Random, repeat, writeInput } from "./frame/generate.js";

export type Pair = [string, string];

export interface LinkInput {
  name: string;
  files: string[];
  truth: Pair[];
}

interface Shape {
  columns: string[];
  row: () => string[];
  /** The row as another source has it. */
  copy: (row: string[]) => string[];
}

const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

function people(random: Random): Shape {
  const [given, family, streets, towns] = [3_000, 60_000, 20_000, 5_000].map((count) => random.vocabulary(count).map(capital)) as [string[], string[], string[], string[]];
  const twoDigits = (count: number) => String(1 + random.below(count)).padStart(2, "0");
  return {
    columns: ["name", "address", "town", "born"],
    row: () => [
      `${random.pickCommon(given, 10)} ${random.pickCommon(family, 30)}`,
      `${1 + random.below(300)} ${random.pickCommon(streets, 30)} ${random.pick(["Street", "Road", "Lane", "Avenue"])}`,
      random.pickCommon(towns),
      `${1940 + random.below(65)}-${twoDigits(12)}-${twoDigits(28)}`,
    ],
    copy: (row) => row.map((cell) => (random.next() < 0.7 ? cell : random.next() < 0.85 ? random.typo(cell) : "")),
  };
}

/** People, with more columns. */
function peopleWith(random: Random, columns: string[], cells: () => string[]): Shape {
  const plain = people(random);
  return { ...plain, columns: [...plain.columns, ...columns], row: () => [...plain.row(), ...cells()] };
}

const SHAPES = {
  people,
  titles(random: Random): Shape {
    const words = random.vocabulary(8_000);
    return {
      columns: ["title"],
      row: () => [random.phrase(words, 12).slice(0, 56).trim()],
      copy: (row) => row.map((title) => random.typo(random.typo(random.typo(title)))),
    };
  },
  "one name in half the rows"(random: Random): Shape {
    const plain = people(random);
    return { ...plain, row: () => plain.row().map((cell, column) => (column === 0 && random.below(2) ? "Valued Customer" : cell)) };
  },
  "200 columns"(random: Random): Shape {
    const words = random.vocabulary(2_000);
    const cell = (column: number) => [random.pickCommon(words), String(random.below(10_000)), random.pick(["yes", "no"]), (random.next() * 100).toFixed(2)][column % 4]!;
    return peopleWith(random, repeat(196, (column) => `field ${column}`), () => repeat(196, cell));
  },
  "long descriptions"(random: Random): Shape {
    const words = random.vocabulary(20_000);
    return peopleWith(random, ["description"], () => [random.phrase(words, 100 + random.below(400))]);
  },
  papers(random: Random): Shape {
    const [words, given, family] = [30_000, 3_000, 40_000].map((count) => random.vocabulary(count)) as [string[], string[], string[]];
    const venues = repeat(400, () => `${random.pick(["Journal of", "Conference on", "Transactions on"])} ${random.phrase(words, 3)}`);
    const teams: string[][] = [];
    const person = () => `${capital(random.pickCommon(given, 10))} ${capital(random.pickCommon(family, 30))}`;
    // A team writes four papers on average, so the number of authors grows with the number of papers.
    const team = () => (teams.length > 0 && random.below(4) ? random.pick(teams) : teams[teams.push(repeat(5, person)) - 1]!);
    return {
      columns: ["title", "authors", "venue", "year"],
      row: () => [
        random.phrase(words, 5 + random.below(8)),
        random.shuffled(team()).slice(random.below(5)).join("; "),
        random.pickCommon(venues),
        String(1990 + random.below(35)),
      ],
      copy: ([title, authors, venue, year]) => [
        random.below(3) ? title! : random.typo(title!),
        authors!.replace(/(^|; )(\w)\w+/g, "$1$2."),
        venue!.replace(/ (of|on)\b/, "").replace(/(\w{4})\w+/g, "$1."),
        year!,
      ],
    };
  },
};

export type ShapeName = keyof typeof SHAPES;

/** `count` rows a side, of which the share `overlap` have a partner. */
function sides(shapeName: ShapeName, count: number, overlap: number) {
  const random = new Random(count);
  const { columns, row, copy } = SHAPES[shapeName](random);
  const shared = Math.round(count * overlap);
  const left = repeat(count, (id) => [String(id), ...row()]);
  const right = left.map(([id, ...cells], at) => (at < shared ? [id!, ...copy(cells)] : [String(count + at), ...copy(row())]));
  const truth = repeat(shared, (id): Pair => [String(id), String(id)]);
  return { columns: ["id", ...columns], left, right: random.shuffled(right), truth };
}

export function twoTables(shape: ShapeName, count: number, overlap = 0.7): LinkInput {
  const { columns, left, right, truth } = sides(shape, count, overlap);
  const files = [left, right].map((rows, side) => writeInput(`${shape.replaceAll(" ", "-")}-${count}-${side}.csv`, csv(columns, rows)));
  return { name: `${shape}, ${count.toLocaleString("en")} a side`, files, truth };
}

/** Both sides in one table of `count` rows. */
export function oneTable(shape: ShapeName, count: number): LinkInput {
  const { columns, left, right, truth } = sides(shape, count / 2, 0.7);
  const rows = [...left, ...right.map(([id, ...cells]) => [`${id}b`, ...cells])];
  const files = [writeInput(`${shape.replaceAll(" ", "-")}-${count}.csv`, csv(columns, rows))];
  return { name: `${shape}, ${count.toLocaleString("en")}`, files, truth: truth.map(([left, right]) => [left, `${right}b`]) };
}

export function f1(found: Pair[], truth: Pair[]): number {
  const wanted = new Set(truth.map(String));
  return (200 * found.filter((pair) => wanted.has(String(pair))).length) / (found.length + truth.length);
}

export const scored = (found: Pair[], truth: Pair[]) => `F1 ${f1(found, truth).toFixed(1)}`;

/** The rows of a CSV file that has no quoted cell. */
export function plainRows(text: string): string[][] {
  return text.trim().split(/\r?\n/).slice(1).map((line) => line.split(","));
}
