import type { NodeState } from "../engine/status.js";
import type { Snapshot } from "../history/snapshot.js";
import type { Clocks, Command } from "../ros/transport.js";
import type { Checkpoint } from "../runtime/checkpoint.js";
import type { GoalSummary, Input, NodeOutline, RuntimeEvent, StatusChange } from "../runtime/events.js";
import { fromJson } from "../runtime/json-codec.js";
import type { Message, Stored } from "./format.js";

/** An event as it was recorded. `recap` marks one that is repeated for a reader who has missed what came before. */
export type RecordedEvent = (Exclude<RuntimeEvent, { kind: "input" }> | Snapshot) & { readonly recap?: boolean };

export type Start = { readonly kind: "start" } & Omit<Stored<"start">, "rosNs"> & Clocks;
export type Answer = { readonly kind: "answer" } & Stored<"answer">;
type RecordedInput = { readonly kind: "input"; readonly seq: number; readonly input: Input } & Clocks;
export interface RecordedCheckpoint {
  readonly kind: "checkpoint";
  /** The run that is about to begin. */
  readonly runId: string;
  readonly steadyMs: number;
  readonly start: Start;
  readonly answers: readonly Stored<"answer">[];
  readonly runtime: Checkpoint;
}
export type LateField = { readonly id: number; readonly key: string; readonly value: unknown };
/** Fields of earlier messages, which the steps that follow are the first to read. */
type Fields = { readonly kind: "fields"; readonly values: readonly LateField[] };
type Gap = { readonly kind: "gap"; readonly why: string };

export type Decoded = Start | Answer | RecordedCheckpoint | RecordedInput | Fields | Gap | RecordedEvent;

const STATES: Readonly<Record<string, NodeState>> = { I: "IDLE", R: "RUNNING", S: "SUCCESS", F: "FAILURE" };

/** Turns the messages of one part, taken in order, back into the runtime's types. It throws on one that is damaged. */
export function messageDecoder(): (message: Message) => Decoded {
  let paths = new Map<number, string>();
  let lastBatch = { text: "", changes: [] as StatusChange[] };

  /** A reactive tree makes the same changes tick after tick. */
  function decodeChanges(text: string): StatusChange[] {
    if (text !== lastBatch.text) lastBatch = { text, changes: text.split(" ").map(decodeChange) };
    return lastBatch.changes;
  }

  function decodeChange(text: string): StatusChange {
    const uid = Number.parseInt(text, 10);
    const node = paths.get(uid);
    const previous = STATES[text.charAt(text.length - 2)];
    const status = STATES[text.charAt(text.length - 1)];
    if (node === undefined || !previous || !status) throw new Error(`"${text}" is no change of this tree`);
    return { uid, node, previous, status };
  }

  return ({ channel: kind, body }) => {
    if (kind === "input") {
      const { seq, rosNs, steadyMs, input } = body;
      return { kind, seq, rosNs: BigInt(rosNs), steadyMs, input: fromJson(input) as Input };
    }
    if (kind === "steps") {
      return {
        kind: "fields",
        values: (body.fields ?? []).map(({ id, key, value }) => ({ id, key, value: fromJson(value) })),
      };
    }
    if (kind === "start") return decodeStart(body);
    if (kind === "checkpoint") {
      const { runId, steadyMs, start, answers, runtime } = body;
      return { kind, runId, steadyMs, start: decodeStart(start), answers, runtime: fromJson(runtime) as Checkpoint };
    }
    if (kind === "answer") return { kind, ...body };
    if (kind === "gap") return { kind, ...body };
    const at = { run: body.run ?? null, tick: body.tick, stamp: body.stamp, recap: body.recap };
    switch (kind) {
      case "changes":
        return { kind, ...at, changes: decodeChanges(body.changes) };
      case "command":
        return { kind, ...at, command: fromJson(body.command) as Command };
      case "tree":
        paths = new Map(body.nodes.map(({ uid, path }) => [uid, path]));
        lastBatch = { text: "", changes: [] };
        return { kind, ...at, file: body.file, treeId: body.treeId, root: nest(body.nodes) };
      case "runRequested":
      case "runResumed":
      case "runContinued":
        return { kind, ...at };
      case "runTakenOver":
        return { kind, ...body, ...at };
      case "runRefused":
        return { kind, ...body, ...at };
      case "runStarted":
        return { kind, ...body, ...at };
      case "runPaused":
        return { kind, ...body, ...at };
      case "snapshot":
        return { kind, ...body, ...at };
      case "runEnded":
        return { kind, ...at, outcome: body.outcome, reason: body.reason ?? null };
      case "goal":
        return { kind, ...at, goal: decodeGoal(body.goal) };
      case "goals":
        return { kind, ...at, goals: body.goals.map(decodeGoal) };
      case "status": {
        const { state, waiting_for, running, failures, reason = null } = body;
        return { kind, ...at, status: { state, waiting_for, running, failures, reason } };
      }
      case "failure":
      case "failureUpdated":
        return { kind, ...body, ...at };
      case "attempt":
        return { kind, ...body, ...at };
      case "blackboard":
        return { kind, ...body, ...at };
      case "log":
        return { kind, ...body, ...at };
      case "exit":
        return { kind, ...body, ...at };
    }
  };
}

function decodeStart(body: Stored<"start">): Start {
  const parameters = fromJson(body.parameters) as Start["parameters"];
  return { kind: "start", ...body, rosNs: BigInt(body.rosNs), parameters };
}

function decodeGoal(goal: Stored<"goal">["goal"]): GoalSummary {
  return { ...goal, outcome: goal.outcome ?? null };
}

function nest(nodes: Stored<"tree">["nodes"]): NodeOutline {
  const top: NodeOutline[] = [];
  const childrenOf = new Map([[0, top]]);
  for (const { parent, ports, ...node } of nodes) {
    const children: NodeOutline[] = [];
    const values = Object.fromEntries(ports.map(({ name, value }) => [name, value]));
    childrenOf.get(parent)?.push({ ...node, ports: values, children });
    childrenOf.set(node.uid, children);
  }
  if (top[0] === undefined) throw new Error("a tree has no root");
  return top[0];
}
