import { applyEvent } from "../history/apply-event.js";
import { createHistory, type HistoryListener, type NodeRecord } from "../history/history.js";
import type { Recording } from "../record/find-recordings.js";
import { type OnProgress, readHistory } from "../record/read-history.js";
import type { Standing } from "../render/standing.js";
import { describeGap } from "./list-runs.js";

const FALLBACKS = ["Fallback", "ReactiveFallback", "AsyncFallback"];
/** These ask their child again, though not on every tick. */
const THROTTLE = /^(Rate|Distance|Speed)Controller$/;
const OVER_ITEMS = /^(ForEach|Loop(Int|Bool|Double|String))$/;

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

/** An alternative in the tree that is loaded. */
interface Watched {
  readonly tally: Tally;
  /** When its try began, moved on by the pauses since. Unset if that was not recorded. */
  sinceS?: number | undefined;
  /** The tick of its last answer, if that came at once. */
  answeredTick?: number | undefined;
  /** The tick of its last try. */
  triedTick?: number;
  readonly isThrottled: boolean;
  readonly isAskedOfEachItem: boolean;
}

type Tallies = Map<string, { tree: string; node: string; tallies: Tally[] }>;

/** Adds up every Fallback over the recordings. One counts as the same while its tree, path and children are. */
export async function readStats(
  recordings: readonly Recording[],
  onProgress?: OnProgress,
): Promise<{ runs: number; gaps: string[]; fallbacks: FallbackStats[] }> {
  const fallbacks: Tallies = new Map();
  const gaps: string[] = [];
  let runs = 0;
  for (const recording of recordings) runs += await addUp(recording, fallbacks, gaps, onProgress);
  const stats = [...fallbacks.values()].map(({ tree, node, tallies }) => ({ tree, node, ...weigh(tallies) }));
  return { runs, gaps, fallbacks: stats };
}

/** Gives the number of runs that started. */
async function addUp(
  recording: Recording,
  fallbacks: Tallies,
  gaps: string[],
  onProgress?: OnProgress,
): Promise<number> {
  const history = createHistory();
  let watched = new Map<number, Watched>();
  let runs = 0;
  let pausedS: number | undefined;

  function count({ uid, standing }: NodeRecord, before: Standing): void {
    const alternative = watched.get(uid);
    if (alternative === undefined) return;
    const { tally, answeredTick = -Infinity } = alternative;
    if (before !== "running") {
      alternative.answeredTick = standing === "running" ? undefined : history.tick;
      // A guard that gives the same answer tick after tick has decided once.
      const isRepeat = history.tick - answeredTick <= 1 || (alternative.isThrottled && answeredTick > -Infinity);
      const isNextItem = alternative.isAskedOfEachItem && alternative.triedTick === history.tick;
      if (standing === before && isRepeat && !isNextItem) return;
      tally.tries += 1;
      alternative.triedTick = history.tick;
      alternative.sinceS = history.timeS;
    }
    const { sinceS } = alternative;
    if (standing === "running" || sinceS === undefined) return;
    alternative.sinceS = undefined;
    tally[standing === "halted" ? "halts" : standing === "succeeded" ? "successes" : "failures"] += 1;
    if (standing !== "halted") tally.totalS += history.timeS - sinceS;
  }

  // A restored run says what was running before it is paused, and the earlier process has counted those tries.
  let isRestoring = false;
  const listener: HistoryListener = { onStanding: (node, before) => isRestoring || count(node, before) };
  for await (const event of readHistory(recording, onProgress)) {
    applyEvent(history, event, listener);
    if (event.kind === "tree" || event.kind === "gap" || event.kind === "runStarted") {
      watched = watch(history.tree?.treeId ?? "", history.nodes, fallbacks);
      isRestoring = event.kind === "runStarted" && event.isRestored === true;
      pausedS = undefined;
    }
    if (event.kind === "runStarted" && !isRestoring) runs += 1;
    if (event.kind === "runPaused") [isRestoring, pausedS] = [false, pausedS ?? history.timeS];
    if (event.kind === "runContinued" && pausedS !== undefined) {
      for (const each of watched.values()) if (each.sinceS !== undefined) each.sinceS += history.timeS - pausedS;
      pausedS = undefined;
    }
    if ((event.kind === "gap" || event.kind === "end") && event.why) gaps.push(describeGap(recording, event.why));
  }
  return runs;
}

/** The alternatives of a tree's Fallbacks, by uid. */
function watch(tree: string, nodes: readonly NodeRecord[], fallbacks: Tallies): Map<number, Watched> {
  const watched = new Map<number, Watched>();
  for (const node of nodes) {
    const { id, kind, path, children } = node.outline;
    if (kind !== "control" || !FALLBACKS.includes(id)) continue;
    const names = children.map((child) => child.path.slice(path.length + 1));
    const key = JSON.stringify([tree, path, names]);
    const tallies =
      fallbacks.get(key)?.tallies ??
      names.map((name) => ({ name, tries: 0, successes: 0, failures: 0, halts: 0, totalS: 0 }));
    fallbacks.set(key, { tree, node: path, tallies });
    const place = { isThrottled: isBelow(node, THROTTLE), isAskedOfEachItem: isBelow(node, OVER_ITEMS) };
    for (const [position, { uid }] of children.entries())
      watched.set(uid, { tally: tallies[position] as Tally, ...place });
  }
  return watched;
}

function isBelow({ parent }: NodeRecord, ids: RegExp): boolean {
  return parent !== undefined && (ids.test(parent.outline.id) || isBelow(parent, ids));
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
