/** The model in words, so that every viewer says the same. */
import { fateOf } from "./goals.js";
import type { GoalRecord, Halt, RunRecord } from "./history.js";

const NEWS = { SUCCESS: "succeeded", FAILURE: "failed", RUNNING: "started", IDLE: "was reset" };

const FATES: Readonly<Record<ReturnType<typeof fateOf>, string>> = {
  queued: "is waiting to be sent",
  sent: "has been sent",
  active: "is running",
  withdrawn: "is being cancelled",
  canceling: "is being cancelled",
  unconfirmed: "is unconfirmed",
  closed: "has ended",
  succeeded: "succeeded",
  canceled: "was cancelled, and has ended",
  aborted: "was aborted by its server",
  replaced: "was replaced by a newer one",
  rejected: "was rejected",
  unknown: "has ended: its server does not hold it",
  unsent: "was never sent",
};

export const RUN_STATES: Readonly<Record<RunRecord["state"], string>> = {
  waiting: "is waiting",
  running: "is running",
  paused: "is paused",
  succeeded: "succeeded",
  failed: "failed",
  stopped: "was stopped",
  error: "ended in an error",
  refused: "was refused",
  "not recorded": "ended while nothing was recorded",
};

export function describeHalt({ node, by, after }: Halt): string {
  if (by === null) return `The end of the run halted ${node}`;
  const below = (path: string): string => path.slice(by.length + 1);
  return `${by} halted ${below(node)}${after ? ` when ${below(after.node)} ${NEWS[after.status]}` : ""}`;
}

/** Goes on from "The goal ...". */
export function describeFate(goal: GoalRecord): string {
  return FATES[fateOf(goal)];
}

/** What is or was wrong with a goal. Its advice, which says that the goal may be running, stops when the goal does. */
export function describeGoalTrouble({ state, trouble }: GoalRecord): string | undefined {
  if (trouble === undefined) return undefined;
  return state === "closed" ? `Before it ended: ${trouble.code}` : `${trouble.code}: ${trouble.message}`;
}
