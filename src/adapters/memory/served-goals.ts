import type { Message } from "../../ros/message.js";
import { isTerminal } from "../../ros/status-digest.js";
import type { GoalId, RosEvent, TerminalStatus } from "../../ros/transport.js";
import type { CancelAnswer, Payload, PayloadOf, Peer } from "./packet.js";

interface Goal {
  readonly action: string;
  readonly client: Peer;
  /** Until it is answered, a `requested` goal is unknown to everyone. */
  status: "requested" | "executing" | "canceling" | TerminalStatus;
  result: Message;
  readonly awaitingResult: Peer[];
}

/** What the action servers need of their node. */
export interface GoalHost {
  send(to: Peer, payload: Payload): void;
  publishStatus(status: PayloadOf<"status">): void;
  emit(event: RosEvent): void;
  /** Calls back when a result that is stored now has expired. */
  onExpiry(callback: () => void): void;
  acceptsCancel(goalId: GoalId): boolean;
}

/** The server side of rcl's action protocol, for every action that one node serves. */
export class ServedGoals {
  readonly #goals = new Map<GoalId, Goal>();
  readonly #host: GoalHost;

  constructor(host: GoalHost) {
    this.#host = host;
  }

  onGoal({ name, goalId, goal }: PayloadOf<"goal">, client: Peer): void {
    if (this.#goals.has(goalId)) {
      this.#host.send(client, { kind: "goalReply", name, goalId, accepted: false });
      return;
    }
    this.#goals.set(goalId, { action: name, client, status: "requested", result: {}, awaitingResult: [] });
    this.#host.emit({ kind: "goalRequested", action: name, goalId, goal });
  }

  onResultRequest({ name, goalId }: PayloadOf<"resultRequest">, client: Peer): void {
    const goal = this.#held(name, goalId);
    if (!goal) this.#host.send(client, { kind: "result", name, goalId, status: "unknown", result: {} });
    else if (goal.status === "requested" || !isTerminal(goal.status)) goal.awaitingResult.push(client);
    else this.#host.send(client, { kind: "result", name, goalId, status: goal.status, result: goal.result });
  }

  onCancel({ name, goalId, requestId }: PayloadOf<"cancel">, client: Peer): void {
    const goal = this.#held(name, goalId);
    let answer: CancelAnswer = "unknown";
    if (goal?.status === "executing") answer = this.#host.acceptsCancel(goalId) ? "canceling" : "rejected";
    else if (goal) answer = "terminated";
    this.#host.send(client, { kind: "cancelReply", name, goalId, requestId, answer });
    if (!goal || answer !== "canceling") return;
    goal.status = "canceling";
    this.#publishStatus(name);
    this.#host.emit({ kind: "cancelRequested", action: name, goalId });
  }

  /** The action of a goal that still awaits its answer. */
  requestedOn(goalId: GoalId): string | undefined {
    const goal = this.#goals.get(goalId);
    return goal?.status === "requested" ? goal.action : undefined;
  }

  /** The action of a goal that was accepted and has not ended. */
  runningOn(goalId: GoalId): string | undefined {
    const goal = this.#goals.get(goalId);
    return goal?.status === "executing" || goal?.status === "canceling" ? goal.action : undefined;
  }

  answer(goalId: GoalId, accepted: boolean): void {
    const goal = this.#goals.get(goalId);
    if (!goal) return;
    this.#host.send(goal.client, { kind: "goalReply", name: goal.action, goalId, accepted });
    if (accepted) {
      goal.status = "executing";
      this.#publishStatus(goal.action);
    } else this.#goals.delete(goalId);
  }

  feedback(goalId: GoalId, feedback: Message): void {
    const goal = this.#goals.get(goalId);
    if (goal) this.#host.send(goal.client, { kind: "feedback", name: goal.action, goalId, feedback });
  }

  finish(goalId: GoalId, status: TerminalStatus, result: Message): void {
    const goal = this.#goals.get(goalId);
    if (!goal) return;
    goal.status = status;
    goal.result = result;
    for (const client of goal.awaitingResult.splice(0)) {
      this.#host.send(client, { kind: "result", name: goal.action, goalId, status, result });
    }
    this.#publishStatus(goal.action);
    this.#host.onExpiry(() => this.#goals.delete(goalId));
  }

  #held(action: string, goalId: GoalId): Goal | undefined {
    const goal = this.#goals.get(goalId);
    return goal?.action === action && goal.status !== "requested" ? goal : undefined;
  }

  #publishStatus(name: string): void {
    const goals = [];
    for (const [goalId, { action, status }] of this.#goals) {
      if (action === name && status !== "requested") goals.push({ goalId, status });
    }
    this.#host.publishStatus({ kind: "status", name, goals });
  }
}
