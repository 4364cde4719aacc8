import type { Message } from "../ros/message.js";
import type { Command } from "../ros/transport.js";
import { describeGoal, type GoalSummary, type StatusChange } from "../runtime/events.js";
import { toJson } from "../runtime/json-codec.js";
import { summarise } from "../runtime/summarise.js";
import type { RecordedEvent } from "./decode-message.js";

/** Sines and powers may differ in their last digits from one processor or Node release to the next. */
const TOLERANCE = 1e-9;

/** Something that the outside could see. Only `facts` are compared, and they hold no prose. */
interface Action {
  readonly says: string;
  readonly facts: object;
  readonly goalId?: string;
}

/** The two sides, in words. */
export interface Mismatch {
  readonly recorded: string;
  readonly replayed: string;
}

/** What a runtime decided in one step. */
export class Decisions {
  readonly #changes: StatusChange[] = [];
  readonly #actions: Action[] = [];
  readonly #goals: GoalSummary[] = [];

  add(event: RecordedEvent): void {
    if (event.kind === "changes") for (const change of event.changes) this.#changes.push(change);
    else if (event.kind === "goal") this.#goals.push(event.goal);
    else {
      const action = actionOf(event);
      if (action) this.#actions.push(action);
    }
  }

  /** The first status change in which `replayed` departs from these. */
  compareNodes(replayed: Decisions): Mismatch | undefined {
    return firstMismatch(
      this.#changes,
      replayed.#changes,
      (a, b) => a.status === b.status && a.node === b.node,
      ({ node, previous, status }) => `${node} goes from ${previous} to ${status}`,
    );
  }

  compareActions(replayed: Decisions): Mismatch | undefined {
    return firstMismatch(
      this.#actions,
      replayed.#actions,
      (a, b) => !differenceIn(a.facts, b.facts),
      (action, other, isRecorded) => {
        const node = (isRecorded ? this : replayed).#goals.find(({ id }) => id === action.goalId)?.node;
        const field = action.says === other?.says && differenceIn(action.facts, other.facts);
        const detail = field ? `, with ${field.path.join(".")} = ${JSON.stringify(summarise(field.value))}` : "";
        return `${node || "the node"} ${action.says}${detail}`;
      },
    );
  }

  compareGoals(replayed: Decisions): Mismatch | undefined {
    return firstMismatch(
      this.#goals,
      replayed.#goals,
      (a, b) => a.id === b.id && a.state === b.state && a.outcome === b.outcome,
      (goal) => `${describeGoal(goal)} is ${goal.outcome ?? goal.state}`,
    );
  }
}

function firstMismatch<Item>(
  recorded: readonly Item[],
  replayed: readonly Item[],
  isSame: (a: Item, b: Item) => boolean,
  describe: (item: Item, other: Item | undefined, isRecorded: boolean) => string,
): Mismatch | undefined {
  for (let index = 0; index < Math.max(recorded.length, replayed.length); index++) {
    const a = recorded[index];
    const b = replayed[index];
    if (a && b && isSame(a, b)) continue;
    return { recorded: a ? describe(a, b, true) : "nothing", replayed: b ? describe(b, a, false) : "nothing" };
  }
  return undefined;
}

function actionOf(event: RecordedEvent): Action | undefined {
  switch (event.kind) {
    case "command": {
      const action = commandAction(event.command);
      return action && { ...action, facts: toJson({ kind: event.command.kind, ...action.facts }) as object };
    }
    case "runEnded":
      return { says: `ends run ${event.run} as ${event.outcome}`, facts: { outcome: event.outcome } };
    case "exit":
      return { says: `exits with code ${event.code}`, facts: { code: event.code } };
    default:
      return undefined;
  }
}

function commandAction(command: Command): Action | undefined {
  switch (command.kind) {
    case "sendGoal": {
      const { server, goalId, goal } = command;
      return { says: `sends a goal to ${server}`, facts: { server, goalId, goal }, goalId };
    }
    case "cancelGoal": {
      const { server, goalId } = command;
      return { says: `cancels a goal on ${server}`, facts: { server, goalId }, goalId };
    }
    case "callService":
      return { says: `calls ${command.server}`, facts: { server: command.server, request: command.request } };
    case "publish":
      return { says: `publishes on ${command.topic}`, facts: { topic: command.topic, message: command.message } };
    case "respond":
      return { says: "answers a call", facts: { call: command.requestId, response: withoutProse(command.response) } };
    case "acceptGoal":
      return { says: "answers a goal", facts: { goalId: command.goalId, accepted: command.accepted } };
    case "finishGoal": {
      const { goalId, status, result } = command;
      return {
        says: `ends a goal that it serves as ${status}`,
        facts: { goalId, status, result: withoutProse(result) },
      };
    }
    default:
      return undefined;
  }
}

function withoutProse(message: Message): Message {
  return Object.fromEntries(Object.entries(message).filter(([, value]) => typeof value !== "string"));
}

/** The first place where two JSON values differ, and what `a` holds there. */
function differenceIn(a: unknown, b: unknown): { path: string[]; value: unknown } | undefined {
  if (typeof a === "object" && typeof b === "object" && a !== null && b !== null) {
    for (const key of new Set([...Object.keys(a), ...Object.keys(b)])) {
      const inner = differenceIn((a as Message)[key], (b as Message)[key]);
      if (inner) return { path: [key, ...inner.path], value: inner.value };
    }
    return undefined;
  }
  const isClose = typeof a === "number" && typeof b === "number" && Math.abs(a - b) <= TOLERANCE;
  return a === b || isClose ? undefined : { path: [], value: a ?? null };
}
