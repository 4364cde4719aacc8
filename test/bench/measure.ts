import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

export function percentile(values: readonly number[], share: number) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.max(0, Math.ceil(sorted.length * share) - 1)] ?? NaN;
}

export const rounded = (value: number, digits = 2) => Number(value.toFixed(digits));

/** The live heap, after a full collection. */
export function heapMb() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return rounded(process.memoryUsage().heapUsed / 2 ** 20, 1);
}

/** This process's CPU time, which a busy machine disturbs less than it does the time on the wall. */
export function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Another process's CPU time so far, and its resident and proportional memory. */
export function processUsage(pid: number) {
  const proc = (file: string) => readFileSync(`/proc/${pid}/${file}`, "utf8");
  // User and system time, in hundredths of a second.
  const [user, system] = proc("stat").split(" ").slice(13, 15).map(Number);
  const mb = (name: string) =>
    Math.round(Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(proc("smaps_rollup"))[1]) / 1024);
  return { cpuS: (user + system) / 100, rssMb: mb("Rss"), pssMb: mb("Pss") };
}
