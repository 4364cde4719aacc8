import { followClock } from "./clock.js";
import { applyGoal } from "./goals.js";
import { type History, type HistoryListener, note } from "./history.js";
import type { HistoryEvent } from "./history-event.js";
import { applyChanges, applyFailure, resetNodes, showTree } from "./nodes.js";
import { applyRunEvent } from "./runs.js";
import { applySnapshot } from "./snapshot.js";

const NOBODY: HistoryListener = {};

/** Brings the model up to an event. A live observer gives the date, which a recording has in each event. */
export function applyEvent(history: History, event: HistoryEvent, listener = NOBODY, wallMs = event.wallMs): void {
  followClock(history, event.stamp, wallMs);
  if ("tick" in event) history.tick = event.tick;
  if (event.kind === "input" || event.kind === "command" || event.kind === "goals") return;
  history.revision += 1;
  if (event.kind !== "end") history.gap = undefined;
  switch (event.kind) {
    case "changes":
      applyChanges(history, event.changes, listener);
      break;
    case "failure":
    case "failureUpdated":
      applyFailure(history, event, listener);
      break;
    case "goal":
      applyGoal(history, event.goal, listener);
      break;
    case "snapshot":
      applySnapshot(history, event, listener);
      break;
    case "tree":
      applyTree(history, event, listener);
      break;
    case "attempt":
      applyAttempt(history, event, listener);
      break;
    case "gap":
      applyGap(history, event, listener);
      break;
    case "log":
      note(history, listener, { kind: "log", level: event.level, message: event.message });
      break;
    case "status":
    case "blackboard":
    case "exit":
    case "end":
      applyReport(history, event);
      break;
    default:
      applyRunEvent(history, event, listener);
  }
}

type EventOf<Kind> = Extract<HistoryEvent, { kind: Kind }>;

function applyTree(history: History, { file, treeId, root, recap }: EventOf<"tree">, listener: HistoryListener): void {
  if (recap && JSON.stringify({ file, treeId, root }) === JSON.stringify(history.tree)) return;
  history.tree = { file, treeId, root };
  showTree(history, root);
  if (recap) resetNodes(history, "not recorded");
  else note(history, listener, { kind: "loaded", treeId, file });
}

function applyAttempt(history: History, { uid, attempt, of }: EventOf<"attempt">, listener: HistoryListener): void {
  const node = history.nodes[uid - 1];
  if (node === undefined) return;
  node.attempt = { attempt, of };
  node.revision = history.revision;
  note(history, listener, { kind: "attempt", node: node.outline.path, attempt, of });
}

function applyGap(history: History, { why, stamp, until }: EventOf<"gap">, listener: HistoryListener): void {
  history.gap = { why, fromS: history.timeS, toS: history.timeS + Math.max(0, until.stamp - stamp) };
  history.blackboard = undefined;
  history.goals.clear();
  resetNodes(history, "not recorded");
  note(history, listener, { kind: "gap", gap: history.gap });
}

function applyReport(history: History, event: EventOf<"status" | "blackboard" | "exit" | "end">): void {
  const { run } = history;
  if (event.kind === "exit") history.exitCode = event.code;
  if (event.kind === "end") history.isCutOff = event.isCutOff;
  if (event.kind === "status" && event.status.state === "idle") history.idleReason = event.status.reason;
  if (event.kind === "status" && event.status.state === "waiting" && run?.state === "waiting") {
    run.waitingFor = event.status.waiting_for;
  }
  if (event.kind !== "blackboard") return;
  history.blackboard = event;
  // The values that a run left come straight after its end.
  if (run?.endRevision === history.revision - 1) run.endRevision += 1;
}
