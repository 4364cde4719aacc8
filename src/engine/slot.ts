import { compileHooks, type Hooks } from "./hooks.js";
import type { NodeSetup, TreeContext } from "./node-setup.js";
import { isTrue } from "./script/operators.js";
import type { ScriptInputs } from "./script-inputs.js";
import { isFinished, type NodeState, type TickResult } from "./status.js";
import { blame } from "./tick-error.js";
import type { Reason, TreeNode } from "./tree-node.js";

/** The part of a node that differs between node types. */
interface NodeLogic {
  onTick(): TickResult;
  onHalt(): void;
}

/** The slot is the one outsider that may call a node's protected methods. */
function logicOf(node: TreeNode): NodeLogic {
  return node as unknown as NodeLogic;
}

/**
 * A node's place in the tree, and the tick cycle that is the same for every node: guards, post scripts, state and
 * observers. Parents tick their children through their slots. There is one class of slot and there are dozens of
 * node classes, so the JIT compiles this code for one object shape, and pays for the variety only at `onTick`.
 */
export class Slot {
  state: NodeState = "IDLE";
  parent: Slot | undefined = undefined;
  readonly children: readonly Slot[];
  /** Set for an action: once finished, it repeats its result until it is reset. */
  isStateful = false;
  /** The only child of a decorator, which is made IDLE as soon as it has finished. */
  decorated: Slot | undefined = undefined;
  failureCode: string | undefined = undefined;
  failureMessage = "";
  failureInputs: Reason["inputs"] | ScriptInputs = undefined;
  readonly node: TreeNode;
  readonly setup: NodeSetup;
  readonly context: TreeContext;
  /** The node's `onTick`, kept from its first tick on: looking a method up among dozens of classes is slow. */
  #onTick: NodeLogic["onTick"] | undefined;
  readonly #hooks: Hooks | undefined;

  constructor(node: TreeNode, setup: NodeSetup) {
    this.node = node;
    this.setup = setup;
    this.context = setup.context;
    this.#hooks = compileHooks(setup);
    this.children = setup.children.length === 0 ? NO_CHILDREN : setup.children.map((child) => child.slot);
    for (const child of this.children) child.parent = this;
  }

  tick(): TickResult {
    try {
      const result = this.#hooks === undefined ? this.#run() : this.#runWithHooks(this.#hooks);
      if (result !== "SKIPPED") this.setState(result);
      const child = this.decorated;
      if (child !== undefined && child.state !== "RUNNING") child.setState("IDLE");
      return result;
    } catch (thrown) {
      throw blame(thrown, this.node);
    }
  }

  /** Stops the node and whatever runs below it, and makes it IDLE. */
  halt(): void {
    try {
      try {
        if (!this.isStateful || this.state === "RUNNING") logicOf(this.node).onHalt();
        this.resetChildren();
      } finally {
        this.setState("IDLE");
      }
      this.#hooks?._onHalted?.();
    } catch (thrown) {
      throw blame(thrown, this.node);
    }
  }

  /** Makes the node IDLE, halting it only if it is RUNNING. */
  reset(): void {
    if (this.state === "RUNNING") this.halt();
    else this.setState("IDLE");
  }

  resetChildren(except?: Slot): void {
    for (const child of this.children) if (child !== except) child.reset();
  }

  setState(next: NodeState): void {
    const previous = this.state;
    if (previous === next) return;
    this.state = next;
    const { observer } = this.context;
    if (observer !== undefined) observer(this.node, previous, next);
  }

  #run(): TickResult {
    if (this.isStateful && isFinished(this.state)) return this.state;
    this.failureCode = undefined;
    this.#onTick ??= logicOf(this.node).onTick;
    try {
      return this.#onTick.call(this.node);
    } catch (thrown) {
      // An action may have started something before it threw, and only a RUNNING one is told of a halt.
      if (this.isStateful) this.setState("RUNNING");
      throw thrown;
    }
  }

  #runWithHooks(hooks: Hooks): TickResult {
    const result = this.#guard(hooks) ?? this.#run();
    if (isFinished(result)) {
      (result === "SUCCESS" ? hooks._onSuccess : hooks._onFailure)?.();
      hooks._post?.();
    }
    return result;
  }

  #guard(hooks: Hooks): TickResult | undefined {
    if (this.state === "IDLE") {
      if (hooks._failureIf && isTrue(hooks._failureIf())) {
        this.failureCode = "CONDITION_FALSE";
        this.failureMessage = hooks.failureMessage;
        this.failureInputs = hooks.failureInputs.capture();
        return "FAILURE";
      }
      if (hooks._successIf && isTrue(hooks._successIf())) return "SUCCESS";
      if (hooks._skipIf && isTrue(hooks._skipIf())) return "SKIPPED";
    }
    if (isFinished(this.state) || !hooks._while || isTrue(hooks._while())) return undefined;
    this.reset();
    return "SKIPPED";
  }
}

const NO_CHILDREN: readonly Slot[] = [];
