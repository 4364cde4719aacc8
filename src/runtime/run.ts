import type { Blackboard } from "../engine/blackboard.js";
import { Clock } from "../engine/clock.js";
import type { NodeState } from "../engine/status.js";
import type { Tree } from "../engine/tree.js";
import { TickError, type TreeNode } from "../engine/tree-node.js";
import { RecentMap } from "../ros/recent-map.js";
import { describeAttempt, type Emit, type Failure, type RunOutcome, type StatusChange } from "./events.js";
import type { CheckedTree } from "./tree-loader.js";

const FAILURES_KEPT = 20;

export interface RunEnding {
  readonly outcome: RunOutcome;
  readonly reason: Failure | null;
}

/** One run of a tree: it ticks the nodes, and turns what they do into events and a reason. */
export class Run {
  readonly tree: Tree;
  readonly #clock = new Clock();
  readonly #emit: Emit;
  /** Each with the attempt that was last reported for it. */
  readonly #running = new Map<TreeNode, number | undefined>();
  /** Oldest first, one for each node. */
  readonly #failures = new RecentMap<TreeNode, Failure>(FAILURES_KEPT);
  readonly #failingWith = new Map<TreeNode, string>();
  #changes: StatusChange[] = [];
  #lastToFail: TreeNode | undefined;
  #cause: Failure | null = null;

  constructor(loaded: CheckedTree, blackboard: Blackboard, emit: Emit) {
    this.#emit = emit;
    this.tree = loaded.build(blackboard, this.#clock);
    this.tree.observe((node, previous, status) => this.#onChange(node, previous, status));
  }

  get failures(): Failure[] {
    return [...this.#failures.values()];
  }

  /** The paths of the running nodes, in document order. */
  get running(): string[] {
    return [...this.#running.keys()]
      .sort((a, b) => a.uid - b.uid)
      .map(({ path, attempt }) => (attempt ? `${path} (${describeAttempt(attempt)})` : path));
  }

  /** Fires the timers that fall due, then ticks. Gives the ending if the run is over. */
  tick(elapsedMs: number): RunEnding | undefined {
    try {
      this.#clock.advance(elapsedMs);
      const result = this.tree.tickWithWakeUps();
      if (result === "RUNNING") return undefined;
      // A few control nodes can finish and leave a child running.
      for (const node of this.#running.keys()) node.halt();
      if (result === "SUCCESS") return { outcome: "succeeded", reason: null };
      const skipped = { node: this.tree.root.path, code: "SKIPPED", message: "The whole tree was skipped." };
      return { outcome: "failed", reason: result === "SKIPPED" ? skipped : this.#cause };
    } catch (error) {
      this.halt();
      return { outcome: "error", reason: failureOf(error) };
    } finally {
      this.#report();
    }
  }

  halt(): void {
    try {
      this.tree.halt();
    } catch (error) {
      const { node, message } = failureOf(error);
      this.#emit({ kind: "log", level: "error", message: `${node} threw while it was halted: ${message}` });
    }
    this.#report();
  }

  #onChange(node: TreeNode, previous: NodeState, status: NodeState): void {
    this.#changes.push({ uid: node.uid, node: node.path, previous, status });
    if (status === "RUNNING") this.#running.set(node, undefined);
    else if (previous === "RUNNING") this.#running.delete(node);
    if (status === "FAILURE") this.#onFailure(node, previous);
    if (status === "SUCCESS") {
      this.#lastToFail = undefined;
      this.#failingWith.delete(node);
    }
  }

  #onFailure(node: TreeNode, previous: NodeState): void {
    const { reason } = node;
    const passedOn = reason === undefined && this.#lastToFail?.parent === node;
    this.#lastToFail = node;
    if (passedOn) return;
    const failure = {
      node: node.path,
      code: reason?.code ?? "FAILED",
      message: reason?.message ?? `${node.id} failed.`,
    };
    this.#cause = failure;
    const ranFirst = previous === "RUNNING" && node.children.length === 0;
    if (!ranFirst && this.#failingWith.get(node) === failure.code) return;
    this.#failingWith.set(node, failure.code);
    this.#failures.set(node, failure);
    const isCondition = node.kind === "condition" || reason === undefined;
    this.#emit({ kind: "failure", uid: node.uid, ...failure, isCondition, inputs: reason?.inputs });
  }

  #report(): void {
    if (this.#changes.length === 0) return;
    this.#emit({ kind: "changes", changes: this.#changes });
    this.#changes = [];
    for (const [node, reported] of this.#running) {
      const { attempt } = node;
      if (attempt === undefined || attempt.attempt === reported) continue;
      this.#running.set(node, attempt.attempt);
      this.#emit({ kind: "attempt", uid: node.uid, node: node.path, ...attempt });
    }
  }
}

export function failureOf(error: unknown): Failure {
  const node = (error instanceof TickError && error.node?.path) || "";
  return { node, code: "EXCEPTION", message: error instanceof Error ? error.message : String(error) };
}
