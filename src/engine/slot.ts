import { compileHooks, type Hooks } from "./hooks.js";
import type { NodeModel } from "./manifest.js";
import { NodeSetup, type Scope, type TreeContext } from "./node-setup.js";
import { isTrue } from "./script/operators.js";
import type { ScriptInputs } from "./script-inputs.js";
import { isFinished, type NodeState, type TickResult } from "./status.js";
import { blame } from "./tick-error.js";
import type { Reason, TreeNode } from "./tree-node.js";
import type { NodeSpec } from "./tree-spec.js";

/** Why a node failed. It has no `code` once the node has run again. */
interface Failure {
  code: string | undefined;
  message: string;
  inputs: Reason["inputs"] | ScriptInputs;
}

const NO_CHILDREN: readonly Slot[] = [];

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
  // What every tick reads comes first, so that it shares a cache line.
  state: NodeState = "IDLE";
  readonly #hooks: Hooks | undefined;
  /** The node's `onTick`, kept from its first tick until it is left alone: looking a method up among dozens of classes is slow. */
  #onTick: NodeLogic["onTick"] | undefined;
  /** Set by the node's constructor. */
  node!: TreeNode;
  /** Set for an action: once finished, it repeats its result until it is reset. */
  isStateful = false;
  /** The only child of a decorator, which is made IDLE as soon as it has finished. */
  decorated: Slot | undefined = undefined;
  /** Made at the node's first failure that has a reason, and then used again. */
  failure: Failure | undefined = undefined;
  #heldFor: readonly Slot[] | undefined;
  /** While it is left alone: whether its goals run on. */
  #isLive = false;
  readonly scope: Scope;
  /** Set before the node is made. */
  children = NO_CHILDREN;
  /** The nodes of `children`, once someone has asked for them. */
  childNodes: readonly TreeNode[] | undefined = undefined;
  readonly parent: Slot | undefined;
  readonly uid: number;
  readonly spec: NodeSpec;
  readonly model: NodeModel;

  constructor(uid: number, spec: NodeSpec, model: NodeModel, scope: Scope, parent: Slot | undefined) {
    this.uid = uid;
    this.spec = spec;
    this.model = model;
    this.scope = scope;
    this.parent = parent;
    this.#hooks = spec.attributes.length === 0 ? undefined : compileHooks(this.setup);
  }

  get setup(): NodeSetup {
    return new NodeSetup(this);
  }

  get context(): TreeContext {
    return this.scope.context;
  }

  /** Whether it is RUNNING, and has not been ticked since a pause, a restart or a hold. */
  get isLeftAlone(): boolean {
    return this.state === "RUNNING" && this.#onTick === undefined;
  }

  /** The same since a pause or a restart, so that nothing below it moves the robot. */
  get isDormant(): boolean {
    return this.isLeftAlone && !this.#isLive;
  }

  /** Whether `reset` leaves it alone. */
  get isHeld(): boolean {
    return this.#heldFor !== undefined && this.isLeftAlone && this.#heldFor.some(({ state }) => state === "RUNNING");
  }

  /** Holds a RUNNING node for as long as that other one runs. */
  holdFor(guard: Slot): void {
    this.#isLive = !this.isDormant;
    this.#onTick = undefined;
    this.#heldFor = [...(this.#heldFor ?? []).filter(({ state }) => state === "RUNNING"), guard];
  }

  endHoldFor(guard: Slot): void {
    this.#heldFor = this.#heldFor?.filter((other) => other !== guard);
  }

  /** Tells the node that ticks stop here. */
  pause(): void {
    this.#isLive = false;
    this.#onTick = undefined;
    this.node.onPause();
  }

  tick(): TickResult {
    try {
      const result = this.#hooks === undefined ? this.#run() : this.#runWithHooks(this.#hooks);
      const child = this.decorated;
      if (child !== undefined && child.state !== "RUNNING") child.setState("IDLE");
      if (result !== "SKIPPED") this.setState(result);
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
    if (this.state !== "RUNNING") this.setState("IDLE");
    else if (!this.isHeld) this.halt();
  }

  resetChildren(except?: Slot): void {
    for (const child of this.children) if (child !== except) child.reset();
  }

  setState(next: NodeState): void {
    const previous = this.state;
    if (previous === next) return;
    this.state = next;
    const { observer } = this.scope.context;
    if (observer !== undefined) observer(this.node, previous, next);
  }

  /** Notes the reason for a failure. */
  fail(code: string, message: string, inputs: Failure["inputs"]): "FAILURE" {
    this.failure ??= { code, message, inputs };
    this.failure.code = code;
    this.failure.message = message;
    this.failure.inputs = inputs;
    return "FAILURE";
  }

  #run(): TickResult {
    if (this.isStateful && isFinished(this.state)) return this.state;
    if (this.failure !== undefined) this.failure.code = undefined;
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
        return this.fail("CONDITION_FALSE", hooks.failureMessage, hooks.failureInputs.capture());
      }
      if (hooks._successIf && isTrue(hooks._successIf())) return "SUCCESS";
      if (hooks._skipIf && isTrue(hooks._skipIf())) return "SKIPPED";
    }
    if (isFinished(this.state) || !hooks._while || isTrue(hooks._while())) return undefined;
    this.reset();
    return "SKIPPED";
  }
}
