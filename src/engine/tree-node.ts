import type { NodeKind } from "./manifest.js";
import { pathOf } from "./node-path.js";
import type { NodeSetup } from "./node-setup.js";
import { ScriptInputs } from "./script-inputs.js";
import type { Slot } from "./slot.js";
import type { NodeState, TickResult } from "./status.js";
import { TickError } from "./tick-error.js";
import type { NodeSpec } from "./tree-spec.js";

export type { NodeSetup } from "./node-setup.js";
export { PortError, TickError } from "./tick-error.js";

/** Why a node failed. */
export interface Reason {
  readonly code: string;
  readonly message: string;
  readonly inputs?: Readonly<Record<string, unknown>>;
}

/** The attempt under way, counted from 1. `of` is -1 when there is no limit. */
export interface Attempt {
  readonly attempt: number;
  readonly of: number;
}

const ROUNDS_PER_NODE = 1000;
const ROUNDS_PER_TREE = 100_000;

/** One node of a built tree. Node types extend one of the four classes below. */
export abstract class TreeNode {
  /** The engine's side of the node. */
  declare readonly slot: Slot;
  /** All that the node remembers between ticks, as plain data that it changes in place. Times are the tree clock's. */
  declare readonly memory?: object;
  /** How a leaf that is still RUNNING has ended during a pause. It gives that result at its next tick. */
  declare endedInPause?: "SUCCESS" | Pick<Reason, "code" | "message">;

  constructor(setup: NodeSetup) {
    this.slot = setup.slot;
    this.slot.node = this;
  }

  /** The node's place in document order, from 1. */
  get uid(): number {
    return this.slot.uid;
  }

  get id(): string {
    return this.spec.id;
  }

  /** The `name` attribute, or else the ID of the node or of the tree that it calls. */
  get name(): string {
    return this.slot.setup.attribute("name") || (this.spec.calls ?? this.id);
  }

  /** Unique in the tree, such as `Fallback/NavigateDirect`. */
  get path(): string {
    return pathOf(this);
  }

  get kind(): NodeKind {
    return this.slot.model.kind;
  }

  get spec(): NodeSpec {
    return this.slot.spec;
  }

  get parent(): TreeNode | undefined {
    return this.slot.parent?.node;
  }

  get children(): readonly TreeNode[] {
    this.slot.childNodes ??= this.slot.children.map((child) => child.node);
    return this.slot.childNodes;
  }

  get state(): NodeState {
    return this.slot.state;
  }

  /** Set on a node that retries, while it runs. */
  get attempt(): Attempt | undefined {
    return undefined;
  }

  /** Why the node last failed, if it said. It lasts until the node next runs. */
  get reason(): Reason | undefined {
    const { failure } = this.slot;
    if (failure?.code === undefined) return undefined;
    const { code, message } = failure;
    const inputs = failure.inputs instanceof ScriptInputs ? failure.inputs.toRecord() : failure.inputs;
    return inputs ? { code, message, inputs } : { code, message };
  }

  tick(): TickResult {
    return this.slot.tick();
  }

  halt(): void {
    this.slot.halt();
  }

  /** The run has been paused while this node is RUNNING, which it stays. This is no halt: its progress is kept. */
  onPause(): void {}

  /** Called after `onPause` or `onResume`, and after each later input, until it says that it waits for nothing more. */
  isWaiting(): boolean {
    return false;
  }

  /** Called on every node once a saved position has been put into its tree, which is then paused. */
  onRestore(): void {}

  /** Called on every node before the first tick after a pause. Its `memory` may have come from another process. */
  onResume(): void {}

  protected abstract onTick(): TickResult;

  /** Stops what the node started and forgets its progress. The engine then resets its children. */
  protected onHalt(): void {}

  /** Gives the reason for a failure: `return this.fail(...)`. */
  protected fail(code: string, message: string, inputs?: Reason["inputs"] | ScriptInputs): "FAILURE" {
    return this.slot.fail(code, message, inputs);
  }

  /** Returns RUNNING, and says that the node has nothing to do before that time on the tree's clock. */
  protected runUntil(dueMs: number): "RUNNING" {
    this.slot.context.clock.wakeAt(dueMs);
    return "RUNNING";
  }

  /** Returns RUNNING, and says that the node goes on at the next tick. */
  protected runNextTick(): "RUNNING" {
    return this.runUntil(this.slot.context.clock.nowMs);
  }

  /** Returns RUNNING, and asks for another pass of the tree at once. */
  protected yieldTick(): "RUNNING" {
    this.slot.context.wakeUp = true;
    return "RUNNING";
  }

  /**
   * Whether a node that has looped `rounds` times in this tick may go on, or must return RUNNING so that a cancel
   * can get through. The whole tree has a limit too, because nested loops multiply.
   */
  protected mayGoRound(rounds: number): boolean {
    if (rounds < ROUNDS_PER_NODE && ++this.slot.context.rounds < ROUNDS_PER_TREE) return true;
    this.runNextTick();
    return false;
  }
}

/**
 * A leaf that can run over many ticks. In `onTick`, the state IDLE means a fresh start. Once finished it repeats its
 * result, without `onTick`, until its parent resets it. `onHalt` is called only if it is RUNNING or `onTick` threw.
 */
export abstract class ActionNode extends TreeNode {
  constructor(setup: NodeSetup) {
    super(setup);
    this.slot.isStateful = true;
  }
}

/** A leaf that answers at once, and runs every time it is ticked. */
export abstract class ConditionNode extends TreeNode {}

/** A node with one child, which the engine makes IDLE after any tick in which it finished. */
export abstract class DecoratorNode extends TreeNode {
  declare protected readonly child: Slot;

  constructor(setup: NodeSetup) {
    super(setup);
    this.child = this.slot.children[0] as Slot;
    this.slot.decorated = this.child;
  }
}

/** A node with one or more children, which it ticks through `this.slot.children`. */
export abstract class ControlNode extends TreeNode {
  /** The child at a position that is known to exist. */
  protected childAt(position: number): Slot {
    return this.slot.children[position] as Slot;
  }

  /** Throws unless the node has as many children as its manifest asks for. BehaviorTree.CPP checks on the tick. */
  protected requireChildCount(): void {
    const { model, children } = this.slot;
    if (!model.childCount) return;
    const { min, max } = model.childCount;
    if (children.length >= min && children.length <= max) return;
    throw new TickError(`${model.id} needs ${min === max ? min : `${min} to ${max}`} children, not ${children.length}`);
  }

  /** Ticks a child whose answer picks what happens next, and which therefore may not be skipped. */
  protected tickUnskippable(child: Slot): Exclude<TickResult, "SKIPPED"> {
    const result = child.tick();
    if (result === "SKIPPED") throw new TickError(`${this.id} cannot go on: its child ${child.node.name} was skipped`);
    return result;
  }

  /** Resets the child at a position, and those after it. */
  protected resetFrom(position: number): void {
    for (const child of this.slot.children.slice(position)) child.reset();
  }

  /** Resets every child, halting those that run, and returns its argument. */
  protected finish<Result extends TickResult>(result: Result): Result {
    this.slot.resetChildren();
    return result;
  }
}
