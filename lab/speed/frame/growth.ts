// How time grows with the input.

import type { Run } from "./measure.js";
import { target, times, warm } from "./report.js";

const MOST_GROWTH = 15;

/** Records a target for each step of `runs`, each of which had ten times the input of the one before. */
export function growthTargets(job: string, runs: Run[]): void {
  for (const step of Object.keys(runs[0]!.steps)) {
    const ratios = runs.slice(1).map((run, at) => warm(run, step).wall / warm(runs[at]!, step).wall);
    target(`${job}, ${step}: at most ${MOST_GROWTH}x the time at 10x the input`, ratios.map(times).join("; "), Math.max(...ratios) <= MOST_GROWTH);
  }
}
