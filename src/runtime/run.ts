import type { Blackboard } from "../engine/blackboard.js";
import { Clock } from "../engine/clock.js";
import { restorePosition, type TreePosition, takePosition } from "../engine/position.js";
import type { NodeState } from "../engine/status.js";
import { messageOf } from "../engine/thrown.js";
import { blame } from "../engine/tick-error.js";
import type { Tree } from "../engine/tree.js";
import { TickError, type TreeNode } from "../engine/tree-node.js";
import { describeRunning, type Emit, type Failure, type RunOutcome, type StatusChange } from "./events.js";
import { RunFailures, type SavedFailures } from "./run-failures.js";
import type { CheckedTree } from "./tree-loader.js";

export interface RunEnding {
  readonly outcome: RunOutcome;
  readonly reason: Failure | null;
}

/** Where a run stands, with the failures that its ending may name. */
export interface RunPosition extends TreePosition, SavedFailures {}

/** One run of a tree: it ticks the nodes, and turns what they do into events and a reason. */
export class Run {
  readonly tree: Tree;
  readonly #clock: Clock;
  readonly #emit: Emit;
  /** Each with the attempt that was last reported for it. */
  readonly #running = new Map<TreeNode, number | undefined>();
  readonly #failures: RunFailures;
  /** The nodes that a pause, or the resume after it, still waits for. */
  #awaited: readonly TreeNode[] = [];
  #changes: StatusChange[] = [];

  constructor(loaded: CheckedTree, blackboard: Blackboard, emit: Emit, position?: RunPosition) {
    this.#emit = emit;
    this.#clock = new Clock(position?.clockMs);
    this.#failures = new RunFailures(emit, this.#clock);
    this.tree = loaded.build(blackboard, this.#clock);
    this.tree.observe((node, previous, status) => this.#onChange(node, previous, status));
    if (position) this.#restore(position);
  }

  get position(): RunPosition {
    return { ...takePosition(this.tree), ...this.#failures.save(this.#running.keys()) };
  }

  /** The fields of what the running control nodes and decorators remember, such as a loop's count. */
  get progress(): unknown[] {
    const fields: unknown[] = [];
    for (const { memory, children } of this.#running.keys()) {
      if (memory !== undefined && children.length > 0) fields.push(...Object.values(memory));
    }
    return fields;
  }

  /** What every running node remembers, leaves too. */
  get memories(): unknown[] {
    return Array.from(this.#running.keys(), ({ memory }) => memory);
  }

  /** The paths of the nodes that wait for an answer, during a pause or before the first tick after it. */
  get awaited(): string[] {
    return this.#awaited.map(({ path }) => path);
  }

  /** How long after its last tick the tree needs the next, unless an input or a value changes. */
  get restMs(): number {
    return this.#clock.nextWakeMs - this.#clock.nowMs;
  }

  get failures(): Failure[] {
    return this.#failures.latest;
  }

  /** The paths of the running nodes, in document order. */
  get running(): string[] {
    return [...this.#running.keys()]
      .filter(({ endedInPause }) => endedInPause === undefined)
      .sort((a, b) => a.uid - b.uid)
      .map(({ path, attempt }) => describeRunning(path, attempt));
  }

  /** Fires the timers that fall due, then ticks. Gives the ending if the run is over. */
  tick(elapsedMs: number): RunEnding | undefined {
    try {
      this.#clock.advance(elapsedMs);
      const result = this.tree.tickWithWakeUps();
      if (result === "RUNNING") this.#failures.tellUpdatesIfDue();
      else this.#failures.tellUpdates();
      if (result === "RUNNING") return undefined;
      // A few control nodes can finish and leave a child running.
      for (const node of this.#running.keys()) node.halt();
      if (result === "SUCCESS") return { outcome: "succeeded", reason: null };
      const skipped = { node: this.tree.root.path, code: "SKIPPED", message: "The whole tree was skipped." };
      return { outcome: "failed", reason: result === "SKIPPED" ? skipped : this.#failures.causeOf(this.tree.root) };
    } catch (error) {
      return this.#abort(error);
    } finally {
      this.#report();
    }
  }

  /** Tells the running nodes that ticks stop here. Like the next two, it gives an ending if a node throws. */
  pause(): RunEnding | undefined {
    this.#failures.tellUpdates();
    this.tree.endWatchers();
    this.#awaited = [...this.#running.keys()];
    return this.#tellAwaited((node) => node.slot.pause());
  }

  resume(): RunEnding | undefined {
    this.#awaited = this.tree.nodes;
    return this.#tellAwaited((node) => node.onResume());
  }

  /** Lets the nodes that wait take in their answers. Call it after each input between a pause and the next tick. */
  listen(): RunEnding | undefined {
    const waiting: TreeNode[] = [];
    const ending = this.#tellAwaited((node) => node.isWaiting() && waiting.push(node));
    this.#awaited = ending ? [] : waiting;
    return ending;
  }

  halt(): void {
    this.#failures.tellUpdates();
    this.#awaited = [];
    try {
      this.tree.halt();
    } catch (error) {
      const { node, message } = failureOf(error);
      this.#emit({ kind: "log", level: "error", message: `${node} threw while it was halted: ${message}` });
    }
    this.#report();
  }

  #tellAwaited(tell: (node: TreeNode) => void): RunEnding | undefined {
    for (const node of this.#awaited) {
      try {
        tell(node);
      } catch (error) {
        return this.#abort(blame(error, node));
      }
    }
    return undefined;
  }

  #abort(error: unknown): RunEnding {
    this.halt();
    return { outcome: "error", reason: failureOf(error) };
  }

  #restore(position: RunPosition): void {
    const { nodes } = this.tree;
    restorePosition(this.tree, position);
    for (const node of nodes) if (node.state === "RUNNING") this.#onChange(node, "IDLE", "RUNNING");
    for (const node of nodes) node.onRestore();
    this.#failures.restore(position, nodes);
    this.#report();
  }

  #onChange(node: TreeNode, previous: NodeState, status: NodeState): void {
    this.#changes.push({ uid: node.uid, node: node.path, previous, status });
    if (status === "RUNNING") this.#running.set(node, undefined);
    else if (previous === "RUNNING") this.#running.delete(node);
    this.#failures.observe(node, previous, status);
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
  return { node, code: "EXCEPTION", message: messageOf(error) };
}
