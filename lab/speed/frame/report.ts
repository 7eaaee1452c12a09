// Prints Markdown tables, a row as soon as it is measured.

import type { Run, Timing } from "./measure.js";

export interface Case {
  /** Words. The case runs if it has every word given to the command. */
  name: string;
  /** It takes long, and runs only if the word "large" is given. */
  isLarge?: boolean;
  /** It is skipped without CROSSMATCH_DATA. */
  needsData?: boolean;
  run: () => Promise<void>;
}

export const whole = (count: number) => Math.round(count).toLocaleString("en");
export const times = (ratio: number) => `${ratio >= 100 ? whole(ratio) : ratio.toFixed(1)}x`;
export const megabytes = (bytes: number) => `${whole(bytes / 1e6)} MB`;
export const seconds = (time: number) => (time < 1 ? `${whole(time * 1000)} ms` : `${time.toFixed(time < 10 ? 2 : 1)} s`);
export const geometricMean = (ratios: number[]) => Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);

export function cold(run: Run, step: string): Timing {
  const first = run.steps[step]?.[0];
  if (!first) throw new Error(`${run.contender} has no step "${step}"`);
  return first;
}

/** The best time after the first, or the first if there is no other. */
export function warm(run: Run, step: string): Timing {
  return run.steps[step]?.slice(1).sort((a, b) => a.wall - b.wall)[0] ?? cold(run, step);
}

/** How many times faster `run` is than `peer`, by the clock. */
export const speedUp = (run: Run, peer: Run, step: string, when = warm) => when(peer, step).wall / when(run, step).wall;

/** Prints a table's heading, and gives the function that prints a row. */
export function table(title: string, columns: string[]): (...cells: string[]) => void {
  const row = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n### ${title}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
  return row;
}

/** Gives the function that prints a run, a row for each step. Steps that the peer has too are compared with it. */
export function runTable(title: string): (input: string, run: Run, beside?: { quality?: string; peer?: Run }) => void {
  const row = table(title, ["Input", "Step", "Contender", "Cold", "CPU", "Warm", "CPU", "Against the peer: cold; warm", "Peak memory", "Quality"]);
  return (input, run, { quality = "", peer } = {}) => {
    for (const [index, [step, timings]] of Object.entries(run.steps).entries()) {
      const shown = ({ wall, cpu }: Timing) => [seconds(wall), seconds(cpu)];
      const later = timings.length > 1 ? shown(warm(run, step)) : ["", ""];
      const ratio = peer?.steps[step] ? [cold, warm].map((when) => times(speedUp(run, peer, step, when))).join("; ") : "";
      row(input, step, run.contender, ...shown(cold(run, step)), ...later, ratio, ...(index ? ["", ""] : [megabytes(run.peakBytes), quality]));
    }
  };
}

const targets: string[][] = [];

/** Records a target, for the table that ends the report. */
export function target(wanted: string, measured: string, holds: boolean): void {
  targets.push([wanted, measured, holds ? "yes" : "**no**"]);
}

export function printTargets(): void {
  if (targets.length === 0) return;
  const row = table("Targets", ["Target", "Measured", "Holds"]);
  for (const cells of targets) row(...cells);
}
