import { type Standing, standingAfter } from "../render/standing.js";
import type { Failure, NodeOutline, RuntimeEvent, StatusChange } from "../runtime/events.js";
import { summarise } from "../runtime/summarise.js";
import { haltWatcher, isHalt } from "./halts.js";
import { type History, type HistoryListener, type NodeRecord, note } from "./history.js";

/** These go on where they were after a halt or a failure, so that is no new pass. */
const KEEPS_ITS_PLACE = new Set(["SequenceWithMemory", "SequenceStar", "PersistentSequence"]);
const LONGEST_MESSAGE = 2000;

const UNTRIED = {
  state: "IDLE",
  previous: "IDLE",
  isFaded: false,
  tries: 0,
  startS: 0,
  endS: 0,
  endedAt: 0,
  attempt: undefined,
  failure: undefined,
  isCause: false,
} as const;

export function showTree(history: History, root: NodeOutline): void {
  const { revision } = history;
  history.nodes = [];
  function add(outline: NodeOutline, parent: NodeRecord | undefined): void {
    const { uid } = outline;
    const node: NodeRecord = { uid, outline, parent, children: [], standing: "never tried", revision, ...UNTRIED };
    history.nodes.push(node);
    parent?.children.push(node);
    for (const child of outline.children) add(child, node);
  }
  add(root, undefined);
}

export function resetNodes({ nodes, revision }: History, standing: Standing): void {
  for (const node of nodes) if (node.standing !== standing) Object.assign(node, UNTRIED, { standing, revision });
}

export function applyChanges(history: History, changes: readonly StatusChange[], listener: HistoryListener): void {
  const watchHalts = listener.onNote && changes.some(isHalt) ? haltWatcher(history, listener) : undefined;
  for (const change of changes) {
    const node = history.nodes[change.uid - 1];
    if (node === undefined) continue;
    watchHalts?.observe(node, change);
    node.previous = change.previous;
    node.state = change.status;
    const standing = standingAfter(change);
    if (standing !== undefined) setStanding(history, node, standing, listener);
  }
  watchHalts?.settle();
}

export function applyFailure(
  history: History,
  event: RuntimeEvent & { kind: "failure" | "failureUpdated" },
  listener: HistoryListener,
): void {
  const node = history.nodes[event.uid - 1];
  if (node === undefined) return;
  const { uid, code, isCondition } = event;
  const isUpdate = event.kind === "failureUpdated" && !event.isAgain;
  const count = Math.max(1, (node.failure?.count ?? 0) + (isUpdate ? 0 : 1));
  const inputs = summarise(event.inputs ?? {}) as Record<string, unknown>;
  const message = event.message.slice(0, LONGEST_MESSAGE);
  node.failure = { uid, node: event.node, code, message, isCondition, inputs, atS: history.timeS, count };
  node.revision = history.revision;
  note(history, listener, { kind: "failure", failure: node.failure, isUpdate });
}

/** Marks the node that a run's cause names. One that threw has had no failure, and no change of its own. */
export function markCause(history: History, cause: Failure, hasThrown: boolean): void {
  const node = history.nodes.find(({ outline }) => outline.path === cause.node);
  if (node === undefined) return;
  const { revision, timeS } = history;
  Object.assign(node, { isCause: true, isFaded: false, revision });
  if (!hasThrown) return;
  if (node.standing !== "halted" || node.endS < timeS) Object.assign(node, { tries: node.tries + 1, startS: timeS });
  Object.assign(node, { standing: "failed", endS: timeS });
  node.failure = { ...cause, uid: node.uid, isCondition: false, inputs: {}, atS: timeS, count: 1 };
}

function setStanding(history: History, node: NodeRecord, standing: Standing, listener: HistoryListener): void {
  const before = node.standing;
  if (before !== "running") {
    node.tries += 1;
    node.startS = history.timeS;
    node.attempt = undefined;
    const isNewPass = before === "succeeded" || !KEEPS_ITS_PLACE.has(node.outline.id);
    if (isNewPass) fadeBelow(node, node.endedAt, history.revision);
  }
  node.standing = standing;
  node.isFaded = false;
  node.endS = history.timeS;
  node.revision = history.revision;
  if (standing !== "running") node.endedAt = ++history.endedTries;
  listener.onStanding?.(node, before);
}

/** A parent may tell of its new try only after its children have, so what ended since its last try is kept. */
function fadeBelow(parent: NodeRecord, untilEnded: number, revision: number): void {
  for (const node of parent.children) {
    if (node.isFaded || node.tries === 0 || node.standing === "running" || node.endedAt > untilEnded) continue;
    node.isFaded = true;
    node.revision = revision;
    fadeBelow(node, Infinity, revision);
  }
}
