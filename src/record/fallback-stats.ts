import type { NodeOutline, StatusChange } from "../runtime/events.js";
import type { Recording } from "./find-recordings.js";
import { describeGap, readRecording } from "./read-recording.js";
import { REPLAY_ONLY } from "./recorded-events.js";
import { indexTree } from "./tree-index.js";

const FALLBACKS = ["Fallback", "ReactiveFallback", "AsyncFallback"];

export interface Alternative {
  readonly name: string;
  readonly tries: number;
  readonly successes: number;
  readonly failures: number;
  readonly halts: number;
  /** Both are over the tries that succeeded or failed, and null if none did. */
  readonly successRate: number | null;
  readonly meanS: number | null;
}

export interface FallbackStats {
  readonly tree: string;
  readonly node: string;
  readonly alternatives: readonly Alternative[];
  /** Successes that left later alternatives untried. */
  readonly earlyExits: number;
  /** The mean durations of the alternatives that they spared, summed. Null if none of those is known. */
  readonly savedS: number | null;
  /** Spared alternatives of unknown cost, which `savedS` leaves out. */
  readonly savedUnknown: readonly string[];
  /** Null if an alternative of unknown cost may be reached. */
  readonly expectedS: number | null;
  /** The order with the lowest expected time. An alternative of unknown cost keeps its place. */
  readonly bestOrder: readonly string[];
  readonly bestExpectedS: number | null;
}

interface Tally {
  readonly name: string;
  tries: number;
  successes: number;
  failures: number;
  halts: number;
  totalS: number;
}

/** Adds up every Fallback over the recordings. One counts as the same while its tree, path and children are. */
export async function readStats(
  recordings: readonly Recording[],
): Promise<{ runs: number; gaps: string[]; fallbacks: FallbackStats[] }> {
  const fallbacks = new Map<string, { tree: string; node: string; tallies: Tally[] }>();
  const byUid = new Map<number, Tally>();
  const sinceStamp = new Map<number, number>();
  const gaps: string[] = [];
  let runs = 0;

  function useTree(tree: string, root: NodeOutline): void {
    byUid.clear();
    for (const { id, kind, path, children } of indexTree(root).values()) {
      if (kind !== "control" || !FALLBACKS.includes(id)) continue;
      const names = children.map((child) => child.path.slice(path.length + 1));
      const key = JSON.stringify([tree, path, names]);
      const tallies =
        fallbacks.get(key)?.tallies ??
        names.map((name) => ({ name, tries: 0, successes: 0, failures: 0, halts: 0, totalS: 0 }));
      fallbacks.set(key, { tree, node: path, tallies });
      for (const [position, { uid }] of children.entries()) byUid.set(uid, tallies[position] as Tally);
    }
  }

  function count({ uid, previous, status }: StatusChange, stamp: number): void {
    const tally = byUid.get(uid);
    if (tally === undefined) return;
    if (previous !== "RUNNING" && status !== "IDLE") {
      tally.tries += 1;
      sinceStamp.set(uid, stamp);
    }
    // A try whose start was not recorded has no known duration.
    const since = sinceStamp.get(uid);
    if (status === "RUNNING" || since === undefined) return;
    sinceStamp.delete(uid);
    tally[status === "IDLE" ? "halts" : status === "SUCCESS" ? "successes" : "failures"] += 1;
    if (status !== "IDLE") tally.totalS += Math.max(0, stamp - since);
  }

  for (const recording of recordings) {
    sinceStamp.clear();
    for await (const entry of readRecording(recording, [...REPLAY_ONLY, "status", "blackboard", "goals"])) {
      if (entry.kind === "tree") useTree(entry.treeId, entry.root);
      if (entry.kind === "runStarted" && !entry.recap) runs += 1;
      if (entry.kind === "changes" && !entry.recap) for (const change of entry.changes) count(change, entry.stamp);
      if (entry.kind === "gap") {
        gaps.push(describeGap(recording, entry.why));
        sinceStamp.clear();
      }
    }
  }
  const stats = [...fallbacks.values()].map(({ tree, node, tallies }) => ({ tree, node, ...weigh(tallies) }));
  return { runs, gaps, fallbacks: stats };
}

function weigh(tallies: readonly Tally[]): Omit<FallbackStats, "tree" | "node"> {
  const alternatives = tallies.map(({ totalS, ...counts }): Alternative => {
    const ended = counts.successes + counts.failures;
    return { ...counts, successRate: ended ? counts.successes / ended : null, meanS: ended ? totalS / ended : null };
  });
  let earlyExits = 0;
  let savedS: number | null = null;
  const savedUnknown: string[] = [];
  for (const [position, { name, meanS, successes }] of alternatives.entries()) {
    // So far `earlyExits` counts the wins of those before it, each of which spared this one.
    if (earlyExits > 0 && meanS === null) savedUnknown.push(name);
    if (earlyExits > 0 && meanS !== null) savedS = (savedS ?? 0) + earlyExits * meanS;
    if (position < alternatives.length - 1) earlyExits += successes;
  }
  const known = alternatives.filter(({ meanS }) => meanS !== null);
  known.sort((a, b) => costOfSuccess(a) - costOfSuccess(b) || 0);
  const best = alternatives.map((own) => (own.meanS === null ? own : (known.shift() as Alternative)));
  const expectedS = expectedTime(alternatives);
  const bestExpectedS = expectedTime(best);
  // Order is also priority, so it is not worth changing for nothing.
  const isBetter = expectedS === null || (bestExpectedS !== null && bestExpectedS < expectedS * (1 - 1e-9));
  return {
    alternatives,
    earlyExits,
    savedS: earlyExits === 0 ? 0 : savedS,
    savedUnknown,
    expectedS,
    bestOrder: (isBetter ? best : alternatives).map(({ name }) => name),
    bestExpectedS: isBetter ? bestExpectedS : expectedS,
  };
}

/** Of two neighbours, putting the one with less of this first never raises the expected time. */
function costOfSuccess({ meanS, successRate }: Alternative): number {
  return successRate ? (meanS ?? 0) / successRate : Infinity;
}

function expectedTime(order: readonly Alternative[]): number | null {
  let totalS = 0;
  let reached = 1;
  for (const { meanS, successRate } of order) {
    if (reached === 0) break;
    if (meanS === null || successRate === null) return null;
    totalS += reached * meanS;
    reached *= 1 - successRate;
  }
  return totalS;
}
