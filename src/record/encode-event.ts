import type { Snapshot } from "../history/snapshot.js";
import type { GoalSummary, NodeOutline, RuntimeEvent } from "../runtime/events.js";
import { toJson } from "../runtime/json-codec.js";
import { summarise } from "../runtime/summarise.js";
import type { Message, Stored } from "./format.js";

type Tagged = Stored<"input">["input"];

/** An event in the recording's format, or undefined if it has no message of its own. */
export function encodeEvent(event: RuntimeEvent | Snapshot): Message | undefined {
  const at = { run: event.run?.toString(), tick: event.tick, stamp: event.stamp };
  switch (event.kind) {
    case "input":
    case "goals":
      return undefined;
    case "command":
      return actsOnRobot(event)
        ? { channel: "command", body: { ...at, command: toJson(event.command) as Tagged } }
        : undefined;
    case "tree":
      return { channel: "tree", body: { ...at, file: event.file, treeId: event.treeId, nodes: flatten(event.root) } };
    case "runRequested":
    case "runResumed":
    case "runContinued":
      return { channel: event.kind, body: at };
    case "runTakenOver":
      return { channel: "runTakenOver", body: { ...at, id: event.id } };
    case "runRefused":
      return { channel: "runRefused", body: { ...at, id: event.id, reason: event.reason } };
    case "runStarted":
      return { channel: "runStarted", body: { ...at, isRestored: event.isRestored } };
    case "runPaused":
      return { channel: "runPaused", body: { ...at, reason: event.reason } };
    case "snapshot": {
      const { hasEveryNode, latestRun, nodes, goals } = event;
      return { channel: "snapshot", body: { ...at, hasEveryNode, latestRun, nodes, goals } };
    }
    case "runEnded":
      return { channel: "runEnded", body: { ...at, outcome: event.outcome, reason: event.reason ?? undefined } };
    case "changes":
      return { channel: "changes", body: { ...at, changes: encodeChanges(event) } };
    case "failure":
    case "failureUpdated": {
      const { uid, node, code, message, isCondition } = event;
      const inputs = summarise(event.inputs) as Stored<"failure">["inputs"];
      const body = { ...at, uid, node, code, message, isCondition, inputs };
      if (event.kind === "failure") return { channel: event.kind, body };
      return { channel: event.kind, body: { ...body, isAgain: event.isAgain } };
    }
    case "attempt": {
      const { uid, node, attempt, of } = event;
      return { channel: "attempt", body: { ...at, uid, node, attempt, of } };
    }
    case "goal":
      return { channel: "goal", body: { ...at, goal: encodeGoal(event.goal) } };
    case "status": {
      const { state, waiting_for, running, failures, reason } = event.status;
      // In any other state it only repeats what the other events say.
      if (state !== "idle" && state !== "waiting") return undefined;
      const lists = { waiting_for: [...waiting_for], running: [...running], failures: [...failures] };
      return { channel: "status", body: { ...at, state, ...lists, reason: reason ?? undefined } };
    }
    case "blackboard":
      return { channel: "blackboard", body: { ...at, values: event.values, omittedKeys: event.omittedKeys } };
    case "log":
      return { channel: "log", body: { ...at, level: event.level, message: event.message } };
    case "exit":
      return { channel: "exit", body: { ...at, code: event.code } };
  }
}

export function encodeChanges({ changes }: RuntimeEvent & { kind: "changes" }): string {
  return changes.map(({ uid, previous, status }) => `${uid}${previous[0]}${status[0]}`).join(" ");
}

/** Leaves out the node's reports on itself, which other channels hold, and requests that only ask for news. */
export function actsOnRobot(event: RuntimeEvent & { kind: "command" }): boolean {
  const { command } = event;
  switch (command.kind) {
    case "sendGoal":
    case "callService":
    case "acceptGoal":
    case "finishGoal":
      return true;
    case "respond":
      return !command.isReport;
    case "cancelGoal":
      // Goals are counted from 1. The ledger probes a server by cancelling number 0.
      return !command.goalId.endsWith("00000000");
    case "publish":
      return event.fromTree === true;
    case "requestResult":
    case "watchAction":
    case "watchSubscribers":
    case "sendFeedback":
      return false;
  }
}

function encodeGoal({ id, node, server, state, outcome, trouble }: GoalSummary): Stored<"goal">["goal"] {
  return { id, node, server, state, outcome: outcome ?? undefined, trouble };
}

function flatten(node: NodeOutline, parent = 0, nodes: Stored<"tree">["nodes"] = []): Stored<"tree">["nodes"] {
  const { uid, id, name, path, kind } = node;
  const ports = Object.entries(node.ports).map(([name, value]) => ({ name, value }));
  nodes.push({ uid, parent, id, name, path, kind, ports });
  for (const child of node.children) flatten(child, uid, nodes);
  return nodes;
}
