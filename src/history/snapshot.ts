import { z } from "zod";
import type { Moment } from "../runtime/events.js";
import { dateAt } from "./clock.js";
import { type History, type HistoryListener, note, type RunRecord } from "./history.js";
import type { HistoryEvent } from "./history-event.js";
import { resetNodes } from "./nodes.js";
import { closeUnseenRun } from "./runs.js";

const trouble = z.object({ code: z.string(), message: z.string() });
export const failure = trouble.extend({ node: z.string() });
export const goal = z.object({
  id: z.string(),
  node: z.string(),
  server: z.string(),
  state: z.enum(["queued", "sent", "active", "withdrawn", "canceling", "unconfirmed", "closed"]),
  outcome: z.enum(["succeeded", "canceled", "aborted", "rejected", "unknown", "unsent"]).optional(),
  trouble: trouble.optional(),
});
const nodeState = z.enum(["IDLE", "RUNNING", "SUCCESS", "FAILURE"]);

/** Recordings hold this, so a field may be added but not changed. Times are ROS stamps. */
export const snapshotFields = {
  /** False if the nodes that are not listed may have run. */
  hasEveryNode: z.boolean(),
  latestRun: z
    .object({
      id: z.string(),
      tree: z.string(),
      treeFile: z.string(),
      state: z.enum(["waiting", "running", "paused", "succeeded", "failed", "stopped", "error"]),
      startS: z.number(),
      startDateMs: z.number().optional(),
      endS: z.number().optional(),
      cause: failure.optional(),
      waitingFor: z.array(z.string()),
      isRestored: z.boolean(),
    })
    .optional(),
  nodes: z.array(
    z.object({
      uid: z.int(),
      state: nodeState,
      previous: nodeState,
      standing: z.enum(["running", "succeeded", "failed", "halted"]),
      isFaded: z.boolean(),
      isCause: z.boolean(),
      tries: z.int(),
      startS: z.number(),
      endS: z.number(),
      attempt: z.object({ attempt: z.number(), of: z.number() }).optional(),
      failure: failure
        .extend({ isCondition: z.boolean(), inputs: z.looseObject({}), atS: z.number(), count: z.int() })
        .optional(),
      endedAt: z.int(),
    }),
  ),
  goals: z.array(
    goal.extend({
      run: z.string().optional(),
      startS: z.number(),
      atS: z.number(),
      isReplaced: z.boolean(),
    }),
  ),
};

type Fields = z.output<z.ZodObject<typeof snapshotFields>>;

/** The model at one moment, for a reader who has missed what came before. */
export type Snapshot = { readonly kind: "snapshot" } & Moment & Fields;

/** The events that rebuild the model where it stands: its tree, a snapshot and its values. */
export function recapOf(history: History): Exclude<HistoryEvent, { kind: "gap" | "end" }>[] {
  const { tree, run, blackboard, tick, stamp } = history;
  if (tree === undefined) return [];
  const moment = { run: run?.id ?? null, tick, stamp };
  const byS = stamp - history.timeS;
  const snapshot: Snapshot = {
    ...{ kind: "snapshot", ...moment, hasEveryNode: true },
    latestRun:
      run && run.state !== "refused" && run.state !== "not recorded" ? storeRun(run, run.state, byS) : undefined,
    nodes: history.nodes.flatMap(({ outline, parent, children, revision, standing, ...node }) =>
      standing === "never tried" || standing === "not recorded"
        ? []
        : { ...shift(node, byS), standing, failure: node.failure && shift(node.failure, byS) },
    ),
    goals: Array.from(history.goals.values(), (goal) => ({
      ...shift(goal, byS),
      outcome: goal.outcome ?? undefined,
      run: goal.run ?? undefined,
    })),
  };
  return [{ kind: "tree", ...moment, ...tree }, snapshot, ...(blackboard ? [{ ...blackboard, ...moment }] : [])];
}

export function applySnapshot(history: History, snapshot: Snapshot, listener: HistoryListener): void {
  const byS = history.timeS - history.stamp;
  if (snapshot.latestRun) takeRun(history, shift(snapshot.latestRun, byS), listener);
  resetNodes(history, snapshot.hasEveryNode ? "never tried" : "not recorded");
  for (const stored of snapshot.nodes) {
    const node = history.nodes[stored.uid - 1];
    if (node === undefined) continue;
    const failure = stored.failure && { ...shift(stored.failure, byS), uid: node.uid };
    Object.assign(node, shift(stored, byS), { failure, revision: history.revision });
    history.endedTries = Math.max(history.endedTries, node.endedAt);
  }
  history.goals.clear();
  for (const { trouble, ...stored } of snapshot.goals) {
    const goal = { ...shift(stored, byS), outcome: stored.outcome ?? null, run: stored.run ?? null };
    history.goals.set(goal.id, { ...goal, ...(trouble && { trouble }) });
  }
}

type StoredRun = NonNullable<Fields["latestRun"]>;

function storeRun({ endRevision, cause, ...run }: RunRecord, state: StoredRun["state"], byS: number): StoredRun {
  return { ...shift(run, byS), state, cause: cause ?? undefined, waitingFor: [...run.waitingFor] };
}

function takeRun(history: History, stored: StoredRun, listener: HistoryListener): void {
  const known = history.run;
  const { endS, startS, startDateMs = dateAt(history, startS) } = stored;
  const isKnown = known?.id === stored.id && (known.endS === undefined || startS <= known.endS);
  if (isKnown && known.endS !== undefined) return;
  if (!isKnown) closeUnseenRun(history, listener);
  const endRevision = endS === undefined ? undefined : history.revision;
  const found = { ...stored, startDateMs, endS, endRevision, cause: stored.cause ?? null };
  const run: RunRecord = isKnown ? Object.assign(known, found) : found;
  history.run = run;
  if (!isKnown) note(history, listener, { kind: "run", run });
  if (endS !== undefined) note(history, listener, { kind: "ended", run });
}

/** Moves an item's times from one axis to the other. */
function shift<Item extends { startS?: number; endS?: number | undefined; atS?: number }>(
  item: Item,
  byS: number,
): Item {
  const moved = (["startS", "endS", "atS"] as const).flatMap((key) => {
    const timeS = item[key];
    return timeS === undefined ? [] : [[key, timeS + byS]];
  });
  return { ...item, ...Object.fromEntries(moved) };
}
