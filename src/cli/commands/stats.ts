import { type Alternative, type FallbackStats, readStats } from "../../explain/fallback-stats.js";
import { findRecordings } from "../../record/find-recordings.js";
import { RecordingError } from "../../record/recording-error.js";
import { drawTable } from "../draw-table.js";
import { printLines } from "../print-lines.js";
import { showProgress } from "../progress.js";

const HEADINGS = ["Alternative", "Tries", "Halted", "Success", "Mean time"];

/** Prints how each Fallback's alternatives have fared, over files and folders of recordings. */
export async function stats(places: readonly string[], options: { readonly json?: boolean } = {}): Promise<number> {
  const recordings = await findRecordings(places);
  const { runs, gaps, fallbacks } = await readStats(recordings, showProgress());
  if (runs === 0 && fallbacks.length === 0 && gaps.length > 0) throw new RecordingError(gaps.join("; "));
  if (options.json) {
    console.log(JSON.stringify({ v: 1, recordings: recordings.length, runs, gaps, fallbacks }));
    return 0;
  }
  printLines([
    `Recordings: ${recordings.length}. Runs: ${runs}.`,
    ...gaps.map((gap) => `Not counted: ${gap}`),
    ...(fallbacks.length === 0 ? ["No recorded tree has a Fallback."] : fallbacks.flatMap(describeFallback)),
  ]);
  return 0;
}

function describeFallback(fallback: FallbackStats): string[] {
  const table = drawTable([HEADINGS, ...fallback.alternatives.map(cells)], [1, 2, 3, 4]);
  const lines = [...table, describeSaving(fallback), ...describeOrder(fallback)];
  return ["", `${fallback.node} in ${fallback.tree}`, ...lines.map((line) => `  ${line}`)];
}

function cells({ name, tries, halts, successRate, meanS }: Alternative): string[] {
  const rate = successRate === null ? "unknown" : `${Number((successRate * 100).toFixed(1))}%`;
  return [name, String(tries), String(halts), rate, seconds(meanS)];
}

function describeSaving({ earlyExits, savedS, savedUnknown }: FallbackStats): string {
  if (earlyExits === 0) return "Early exits: none.";
  const unknown = savedUnknown.length > 0 ? [`the unknown cost of ${savedUnknown.join(", ")}`] : [];
  const known = savedS === null ? [] : [seconds(savedS)];
  return `Early exits: ${earlyExits}, which saved ${[...known, ...unknown].join(", plus ")}.`;
}

function describeOrder({ alternatives, expectedS, bestOrder, bestExpectedS }: FallbackStats): string[] {
  if (bestOrder.every((name, position) => name === alternatives[position]?.name)) {
    return [`Expected time: ${seconds(expectedS)}. No other order is known to be faster.`];
  }
  return [
    `Expected time: ${seconds(expectedS)}, or ${seconds(bestExpectedS)} in the order ${bestOrder.join(", ")}.`,
    "That is advice only: order is also priority, and a later alternative was only tried after a failure.",
  ];
}

function seconds(value: number | null): string {
  return value === null ? "unknown" : `${value.toFixed(2)} s`;
}
