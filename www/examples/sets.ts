// The Sets examples: two of vega-datasets' tables, cut to a size that a page can show.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { readTable, writeTable } from "crossmatch";

async function write(source: string, target: string, columns: string[], everyNth: number): Promise<void> {
  const table = await readTable(readFileSync(`www/examples/packages/node_modules/vega-datasets/data/${source}`), { name: source });
  const picked = table.rows.map((row) => columns.map((name) => row[table.columns.indexOf(name)]));
  const rows = picked.filter((row) => row.every(Boolean)).filter((_, index) => index % everyNth === 0);
  writeFileSync(join(process.argv[2] ?? ".", target), await writeTable({ columns, rows }, "csv"));
}

await write("movies.json", "films.csv", ["Title", "Director", "Distributor", "Major Genre", "Release Date", "Production Budget", "IMDB Rating"], 18);
await write(
  "birdstrikes.csv",
  "bird-strikes.csv",
  ["Airport Name", "Aircraft Airline Operator", "Origin State", "Wildlife Species", "Flight Date", "Phase of flight", "Cost Total $"],
  101,
);
