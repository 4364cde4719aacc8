/** The model in words, so that every viewer says the same. */
import { labelNodes } from "../render/labels.js";
import type { NodeOutline } from "../runtime/events.js";
import { fateOf } from "./goals.js";
import type { GoalRecord, Halt, History, RunRecord } from "./history.js";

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

/** Gives the short name of a node of the model's tree from its path. */
export function labelsOf({ nodes }: History): (path: string) => string {
  const ancestors = ({ uid }: NodeOutline): NodeOutline[] => {
    const parent = nodes[uid - 1]?.parent?.outline;
    return parent ? [parent, ...ancestors(parent)] : [];
  };
  const labels = labelNodes(
    nodes.map(({ outline }) => outline),
    ancestors,
  );
  const byPath = new Map(Array.from(labels, ([{ path }, label]) => [path, label]));
  return (path) => byPath.get(path) ?? path;
}

/** Without `label`, the nodes under the one that halted are named by their path from there. */
export function describeHalt({ node, by, after }: Halt, label?: (path: string) => string): string {
  const name = label ?? ((path: string): string => (by === null || path === by ? path : path.slice(by.length + 1)));
  if (by === null) return `The end of the run halted ${name(node)}`;
  return `${name(by)} halted ${name(node)}${after ? ` when ${name(after.node)} ${NEWS[after.status]}` : ""}`;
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
