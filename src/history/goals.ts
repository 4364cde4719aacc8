import type { GoalSummary } from "../runtime/events.js";
import { type GoalRecord, type History, type HistoryListener, isUnderWay, note } from "./history.js";

const CLOSED_GOALS_KEPT = 20;

export function applyGoal(history: History, summary: GoalSummary, listener: HistoryListener): void {
  const { goals, run, timeS } = history;
  const known = goals.get(summary.id);
  const isOwn = summary.node !== "" && run !== undefined && isUnderWay(run);
  const goal: GoalRecord = {
    ...summary,
    run: known ? known.run : isOwn ? run.id : null,
    startS: known?.startS ?? timeS,
    atS: timeS,
    isReplaced: known?.isReplaced ?? false,
  };
  if (summary.state === "queued" && known === undefined) markReplaced(goals, summary);
  goals.set(goal.id, goal);
  note(history, listener, { kind: "goal", goal });
  if (goal.state !== "closed") return;
  const closed = [...goals.values()].filter(({ state }) => state === "closed");
  const oldest = closed.reduce((old, other) => (other.atS < old.atS ? other : old));
  if (closed.length > CLOSED_GOALS_KEPT) goals.delete(oldest.id);
}

/** A halt withdraws a leaf's goal before the leaf can send another, so one that is still wanted is being replaced. */
function markReplaced(goals: History["goals"], { node, server }: GoalSummary): void {
  for (const old of goals.values()) {
    const isWanted = old.state === "sent" || old.state === "active";
    if (isWanted && old.node === node && old.server === server) goals.set(old.id, { ...old, isReplaced: true });
  }
}

/** A goal's outcome, or its state while it is open. A server ends a replaced goal as aborted or cancelled. */
export function fateOf({
  state,
  outcome,
  isReplaced,
}: GoalRecord): NonNullable<GoalRecord["outcome"] | "replaced"> | GoalRecord["state"] {
  if (outcome === null) return state;
  return isReplaced && outcome !== "succeeded" && outcome !== "rejected" ? "replaced" : outcome;
}
