import { copyData } from "../engine/copy-data.js";
import type { NodeModel } from "../engine/manifest.js";
import type { Slot } from "../engine/slot.js";
import type { NodeState, TickResult } from "../engine/status.js";
import { ControlNode, type NodeSetup } from "../engine/tree-node.js";
import { showValue } from "../engine/values.js";
import type { FailureReason } from "../goals/failure-reason.js";
import { BoundContext } from "./bound-context.js";
import { checkSpec, type SpecRules } from "./check-spec.js";
import type { LeafHost } from "./host.js";
import type { None, Shape } from "./leaf.js";
import type { NodeContext } from "./node-context.js";
import { type LeafDefinition, modelOf, type NodeBasics } from "./node-definition.js";
import { buildWithPluginLine, pluginLine, withPluginLine } from "./plugin-line.js";

export interface Child {
  readonly state: NodeState;
  tick(): TickResult;
  /** Makes the child IDLE, and halts it first if it is RUNNING. */
  halt(): void;
}

export interface ControlContext<
  Inputs extends Shape = Shape,
  Outputs extends Shape = Shape,
  Memory extends object = None,
> extends NodeContext<Inputs, Outputs, Memory> {
  readonly children: readonly Child[];
  /** Makes `state` RUNNING before the tick is over, so that monitors show the node start ahead of its children. */
  setRunning(): void;
  /** Asks for another pass of the tree in this tick, as BehaviorTree.CPP's `emitWakeUpSignal` does. Return RUNNING. */
  tickAgain(): void;
}

export interface DecoratorContext<
  Inputs extends Shape = Shape,
  Outputs extends Shape = Shape,
  Memory extends object = None,
> extends ControlContext<Inputs, Outputs, Memory> {
  /** It is made IDLE after any tick in which it finished. */
  readonly child: Child;
}

interface ParentLogic<Context, Opened> {
  /** Called when a tree is built, to open endpoints. What it gives is passed on, and is not saved. */
  setup?(node: Context): Opened;
  /** A reason is a FAILURE that explains itself. No child may be left RUNNING unless the node is. */
  tick(node: Context, opened: Opened): TickResult | FailureReason;
  /** Called when the node is halted while it runs. Its children are halted afterwards. */
  halt?(node: Context, opened: Opened): void;
}

export interface DecoratorSpec<Inputs extends Shape, Outputs extends Shape, Memory extends object, Opened>
  extends NodeBasics<Inputs, Outputs, Memory>,
    ParentLogic<DecoratorContext<Inputs, Outputs, Memory>, Opened> {}

export interface ControlSpec<Inputs extends Shape, Outputs extends Shape, Memory extends object, Opened>
  extends NodeBasics<Inputs, Outputs, Memory>,
    ParentLogic<ControlContext<Inputs, Outputs, Memory>, Opened>,
    Pick<NodeModel, "childCount" | "reactive"> {}

type AnySpec = DecoratorSpec<Shape, Shape, object, unknown>;

const RULES: SpecRules = { setup: "function?", tick: "function", halt: "function?" };
const RESULTS = new Set<unknown>(["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"]);

/** Defines a node with one child. */
export function defineDecorator<
  Inputs extends Shape = None,
  Outputs extends Shape = None,
  Memory extends object = None,
  Opened = undefined,
>(spec: DecoratorSpec<Inputs, Outputs, Memory, Opened>): LeafDefinition {
  checkSpec(spec, RULES, "decorator");
  return parentDefinition(spec as AnySpec, modelOf(spec, "decorator"));
}

/** Defines a node with one or more children. They are made IDLE when it finishes. */
export function defineControl<
  Inputs extends Shape = None,
  Outputs extends Shape = None,
  Memory extends object = None,
  Opened = undefined,
>(spec: ControlSpec<Inputs, Outputs, Memory, Opened>): LeafDefinition {
  checkSpec(spec, { ...RULES, childCount: "range?", reactive: "flag?" }, "control");
  const { childCount, reactive } = spec;
  return parentDefinition(spec as unknown as AnySpec, { ...modelOf(spec, "control"), childCount, reactive });
}

function parentDefinition(spec: AnySpec, model: NodeModel): LeafDefinition {
  const definedAt = pluginLine();
  return { ...model, create: (setup, host) => new ParentNode(setup, host, spec, definedAt) };
}

class ParentContext extends BoundContext implements DecoratorContext<Shape, Shape, object> {
  readonly children: readonly Child[] = this.treeNode.slot.children.map((slot) => this.#childOf(slot));

  get child(): Child {
    return this.children[0] as Child;
  }

  setRunning(): void {
    this.treeNode.slot.setState("RUNNING");
  }

  tickAgain(): void {
    this.treeNode.slot.context.wakeUp = true;
  }

  #childOf(slot: Slot): Child {
    return {
      get state() {
        return slot.state;
      },
      tick: () => {
        // The child would start goals that no run owns.
        if (this.phase === undefined) throw new Error(`${this.treeNode.id} ticked a child outside its "tick" function`);
        return slot.tick();
      },
      halt: () => slot.reset(),
    };
  }
}

class ParentNode extends ControlNode {
  override readonly memory: object;
  readonly #context: ParentContext;
  readonly #spec: AnySpec;
  readonly #opened: unknown;
  readonly #definedAt: string | undefined;

  constructor(setup: NodeSetup, host: LeafHost, spec: AnySpec, definedAt: string | undefined) {
    super(setup);
    this.memory = copyData(spec.memory ?? {});
    if (this.kind === "decorator") this.slot.decorated = this.childAt(0);
    this.#spec = spec;
    this.#definedAt = definedAt;
    this.#context = new ParentContext(this, host);
    this.#opened = buildWithPluginLine(() => spec.setup?.(this.#context), definedAt);
  }

  override onPause(): void {
    this.#context.pause();
  }

  override onResume(): void {
    this.#context.resume();
  }

  protected override onTick(): TickResult {
    const context = this.#context;
    this.requireChildCount();
    context.phase = "tick";
    try {
      const result = this.#spec.tick(context, this.#opened);
      context.endTick(result === "RUNNING");
      return result === "RUNNING" ? result : this.#end(result);
    } catch (error) {
      throw withPluginLine(error, this.#definedAt);
    } finally {
      context.phase = undefined;
    }
  }

  protected override onHalt(): void {
    const context = this.#context;
    try {
      context.halt(() => this.state === "RUNNING" && this.#spec.halt?.(context, this.#opened));
    } catch (error) {
      throw withPluginLine(error, this.#definedAt);
    }
  }

  #end(result: TickResult | FailureReason): TickResult {
    const isReason = typeof result === "object" && typeof result?.code === "string";
    if (!isReason && !RESULTS.has(result)) {
      throw new Error(
        `it returned ${showValue(result)}, but "tick" must return "SUCCESS", "FAILURE", "RUNNING", "SKIPPED" or { code, message }`,
      );
    }
    const running = this.slot.children.find(({ state, isLeftAlone }) => state === "RUNNING" && !isLeftAlone);
    if (running) {
      throw new Error(
        `it returned ${isReason ? "FAILURE" : result} while its child ${running.node.name} was running. Call halt() on the child first`,
      );
    }
    this.#context.releaseAll();
    return this.finish(typeof result === "string" ? result : this.fail(result.code, String(result.message ?? "")));
  }
}
