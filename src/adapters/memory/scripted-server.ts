import type { Message } from "../../ros/message.js";
import type { GoalId, RosEvent, TerminalStatus } from "../../ros/transport.js";
import type { MemoryGraph } from "./graph.js";
import type { MemoryNode } from "./node.js";

/** A Nav2 server looks at its goal's cancel flag once a cycle. */
const CYCLE_MS = 20;
const HISTORY_LENGTH = 1000;

/** What the server does with one goal. Times are steady milliseconds, and `Infinity` means never. */
export interface GoalScript {
  readonly acceptAfterMs?: number;
  readonly reject?: boolean;
  /** From the accept to `outcome`. Unless given, the goal runs until it is cancelled or `finish` is called. */
  readonly durationMs?: number;
  readonly outcome?: TerminalStatus;
  readonly result?: Message;
  readonly feedback?: Message | ((elapsedMs: number) => Message);
  /** 100 unless given. */
  readonly feedbackPeriodMs?: number;
  /** `refuse` says no. `ignore` says yes, and runs on. */
  readonly cancel?: "accept" | "refuse" | "ignore";
  /** How long it takes to stop. */
  readonly cancelAfterMs?: number;
}

export interface ScriptedServerOptions {
  /** The action's full name. The server's node is this with `_server` added. */
  readonly name: string;
  readonly type: string;
  /** `index` counts the goals received, from 0. */
  readonly script?: GoalScript | ((goal: Message, index: number) => GoalScript);
  /** As Nav2: a new goal aborts the one that runs, and one that arrives while it stops is aborted with it. */
  readonly singleGoal?: boolean;
  /** As the ROS tutorial's server: it answers nothing while a goal runs. */
  readonly singleThreaded?: boolean;
  /** Hears when a goal is accepted, and when it is rejected or ends. */
  readonly onChange?: (goal: SeenGoal) => void;
}

export interface SeenGoal {
  readonly goalId: GoalId;
  readonly goal: Message;
  readonly script: GoalScript;
  readonly receivedAtMs: number;
  /** `lost` means that the server was killed first. */
  readonly status: "requested" | "rejected" | "executing" | "canceling" | "lost" | TerminalStatus;
  /** The cancels that reached it while it was executing, refused ones included. */
  readonly cancels: number;
  readonly endedAtMs?: number;
}

type Goal = { -readonly [Key in keyof SeenGoal]: SeenGoal[Key] };

/** An action server that follows a script. It is a double: it proves nothing about a real server. */
export class ScriptedServer {
  readonly #graph: MemoryGraph;
  readonly #options: ScriptedServerOptions;
  readonly #open = new Map<GoalId, Goal>();
  readonly #history: Goal[] = [];
  #node: MemoryNode;
  #goalCount = 0;
  /** The goal that a `singleGoal` server is stopping. */
  #stopping: Goal | undefined;

  constructor(graph: MemoryGraph, options: ScriptedServerOptions) {
    this.#graph = graph;
    this.#options = options;
    this.#node = this.#join();
  }

  /** For `MemoryGraph.freeze` and `thaw`. */
  get nodeName(): string {
    return this.#node.nodeName;
  }

  /** The goals that were accepted and have not ended, oldest first. */
  get live(): readonly SeenGoal[] {
    return this.#live();
  }

  /** The last 1,000 goals received, oldest first, across restarts. */
  get seen(): readonly SeenGoal[] {
    return this.#history;
  }

  get goalCount(): number {
    return this.#goalCount;
  }

  sendFeedback(goalId: GoalId, feedback: Message): void {
    this.#node.send({ kind: "sendFeedback", goalId, feedback });
  }

  /** Ends a live goal now, whatever its script says. */
  finish(goalId: GoalId, status: TerminalStatus, result: Message = {}): void {
    const goal = this.#open.get(goalId);
    if (!goal || !isLive(goal)) return;
    this.#close(goal, status);
    this.#node.send({ kind: "finishGoal", goalId, status, result });
    if (this.#options.singleThreaded) this.#node.setBusy(this.#live().length > 0);
    if (this.#stopping !== goal) return;
    this.#stopping = undefined;
    for (const pending of this.#live()) this.#stop(pending);
  }

  kill(): void {
    this.#node.kill();
    this.#stopping = undefined;
    for (const goal of this.#open.values()) this.#close(goal, "lost");
  }

  /** Kills it if it lives, and joins the graph again with no goals. */
  restart(): void {
    this.kill();
    this.#node = this.#join();
  }

  #join(): MemoryNode {
    const { name, type } = this.#options;
    const node = this.#graph.node(`${name}_server`);
    node.open([{ kind: "actionServer", name, type }]);
    node.acceptsCancel = (goalId) => {
      const goal = this.#open.get(goalId);
      if (goal) goal.cancels++;
      return goal?.script.cancel !== "refuse";
    };
    node.listen((event) => this.#onEvent(event));
    return node;
  }

  #onEvent(event: RosEvent): void {
    if (event.kind === "goalRequested") this.#onGoal(event.goalId, event.goal);
    else if (event.kind === "cancelRequested") this.#onCancel(event.goalId);
    else if (event.kind === "sendFailed") throw new Error(`${this.#options.name} could not send: ${event.reason}`);
  }

  #onGoal(goalId: GoalId, message: Message): void {
    const { script: scripts = {}, singleThreaded } = this.#options;
    const script = typeof scripts === "function" ? scripts(message, this.#goalCount) : scripts;
    const goal: Goal = {
      goalId,
      goal: message,
      receivedAtMs: this.#graph.nowMs,
      status: "requested",
      cancels: 0,
      script,
    };
    this.#goalCount++;
    this.#open.set(goalId, goal);
    if (this.#history.push(goal) > HISTORY_LENGTH) this.#history.shift();
    if (singleThreaded) this.#node.setBusy(true);
    if (script.acceptAfterMs) this.#node.after(script.acceptAfterMs, () => this.#answer(goal));
    else this.#answer(goal);
  }

  #answer(goal: Goal): void {
    const { goalId, script } = goal;
    this.#node.send({ kind: "acceptGoal", goalId, accepted: !script.reject });
    if (script.reject) {
      this.#close(goal, "rejected");
      if (this.#options.singleThreaded) this.#node.setBusy(false);
      return;
    }
    const replaced = this.#options.singleGoal ? this.#live().filter((other) => other !== this.#stopping) : [];
    goal.status = "executing";
    this.#options.onChange?.(goal);
    for (const other of replaced) this.finish(other.goalId, "aborted");
    if (this.#stopping) return;
    this.#node.after(script.durationMs ?? Infinity, () =>
      this.finish(goalId, script.outcome ?? "succeeded", script.result),
    );
    this.#feedBack(goal, 0);
  }

  #feedBack(goal: Goal, elapsedMs: number): void {
    const { feedback, feedbackPeriodMs = 100 } = goal.script;
    if (!feedback || !isLive(goal)) return;
    this.sendFeedback(goal.goalId, typeof feedback === "function" ? feedback(elapsedMs) : feedback);
    this.#node.after(feedbackPeriodMs, () => this.#feedBack(goal, elapsedMs + feedbackPeriodMs));
  }

  #onCancel(goalId: GoalId): void {
    const goal = this.#open.get(goalId);
    if (!goal) return;
    goal.status = "canceling";
    if (goal.script.cancel === "ignore") return;
    const { singleGoal } = this.#options;
    this.#node.after(singleGoal ? CYCLE_MS : 0, () => {
      if (!isLive(goal) || this.#stopping) return;
      if (singleGoal) this.#stopping = goal;
      this.#node.after(goal.script.cancelAfterMs ?? 0, () => this.#stop(goal));
    });
  }

  #stop({ goalId, status }: Goal): void {
    this.finish(goalId, status === "canceling" ? "canceled" : "aborted");
  }

  #close(goal: Goal, status: SeenGoal["status"]): void {
    goal.status = status;
    goal.endedAtMs = this.#graph.nowMs;
    this.#open.delete(goal.goalId);
    this.#options.onChange?.(goal);
  }

  #live(): Goal[] {
    return [...this.#open.values()].filter(isLive);
  }
}

function isLive({ status }: SeenGoal): boolean {
  return status === "executing" || status === "canceling";
}
