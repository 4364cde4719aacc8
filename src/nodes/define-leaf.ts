import { z } from "zod";
import { copyData, copyInto } from "../engine/copy-data.js";
import type { NodeModel } from "../engine/manifest.js";
import type { Slot } from "../engine/slot.js";
import type { TickResult } from "../engine/status.js";
import { type NodeSetup, PortError, TreeNode } from "../engine/tree-node.js";
import { showValue } from "../engine/values.js";
import { interrupted } from "../goals/failure-reason.js";
import { SendError } from "../ros/conform.js";
import { EndpointError } from "../ros/transport.js";
import { BoundContext } from "./bound-context.js";
import { checkSpec, isAsync, LEAF_RULES, NOT_ASYNC } from "./check-spec.js";
import { holdWork, questionAround } from "./guarded-work.js";
import type { LeafHost } from "./host.js";
import { InFlight } from "./in-flight.js";
import type { Ending, None, Shape, Steps } from "./leaf.js";
import type { NodeContext } from "./node-context.js";
import { type LeafDefinition, modelOf, type NodeBasics } from "./node-definition.js";
import { buildWithPluginLine, pluginLine, withPluginLine } from "./plugin-line.js";

export type { LeafDefinition };

/** What every kind of leaf may declare. */
export interface LeafBasics<Inputs extends Shape, Outputs extends Shape, Memory extends object = None>
  extends NodeBasics<Inputs, Outputs, Memory>,
    Pick<NodeModel, "repeatable" | "readsTopic"> {
  /** A condition runs again on every tick. An action keeps its result until its parent resets it. */
  readonly kind?: "action" | "condition";
  /** Makes an action start again when it is ticked after it has finished, as under a PipelineSequence. */
  readonly rerun?: boolean;
}

export interface LeafSpec<
  Inputs extends Shape,
  Outputs extends Shape,
  Memory extends object = None,
  Context = NodeContext<Inputs, Outputs, Memory>,
> extends LeafBasics<Inputs, Outputs, Memory> {
  /**
   * Called when a tree is built, which is the time to open endpoints. It returns what runs each time the leaf starts:
   * a plain function, or a generator function that yields once for each tick of RUNNING.
   */
  create(leaf: Context): () => Ending | Steps;
}

const STILL_RUNNING = Symbol("still running");
const ERROR_PORT = z.string().describe("The code of the failure, or empty on success");

/** Defines a leaf of any kind. It is synchronous: it may not await, read a clock or do I/O of its own. */
export function defineLeaf<Inputs extends Shape = None, Outputs extends Shape = None, Memory extends object = None>(
  spec: LeafSpec<Inputs, Outputs, Memory>,
): LeafDefinition {
  checkSpec(spec, { ...LEAF_RULES, create: "function" });
  return leafDefinition(spec);
}

/** What the `define...Leaf` functions share, once each has checked its own spec. */
export function leafDefinition<Inputs extends Shape, Outputs extends Shape, Memory extends object>(
  spec: LeafSpec<Inputs, Outputs, Memory, BoundContext<Inputs, Outputs, Memory>> &
    Pick<NodeModel, "aliases" | "meantAsEvent" | "isEvent" | "callsOnce">,
): LeafDefinition {
  const { kind = "action", repeatable, readsTopic, meantAsEvent, isEvent, callsOnce, aliases } = spec;
  const definedAt = pluginLine();
  return {
    ...modelOf({ ...spec, outputs: { ...spec.outputs, error: ERROR_PORT } }, kind),
    ...{ repeatable, readsTopic, meantAsEvent, isEvent, callsOnce, aliases },
    create: (setup, host) => new LeafNode(setup, host, spec as AnyLeafSpec, definedAt),
  };
}

type AnyLeafSpec = LeafSpec<Shape, Shape, object, BoundContext>;

/** Ours, beside the fields that the leaf declares. */
interface LeafMemory {
  /** Set while the leaf is RUNNING. */
  $startedS?: number | null;
}

class LeafNode extends TreeNode {
  override readonly memory: LeafMemory;
  readonly #context: BoundContext;
  readonly #start: () => Ending | Steps;
  readonly #definedAt: string | undefined;
  #steps: Steps | undefined;
  /** Set from a pause until its goals and calls have come to their end. */
  #inFlight: InFlight | undefined;

  constructor(setup: NodeSetup, host: LeafHost, spec: AnyLeafSpec, definedAt: string | undefined) {
    super(setup);
    this.memory = copyData(spec.memory ?? {});
    // WhileDoElse never resets its condition, whose first answer would then hold for ever.
    const above = this.slot.parent?.spec;
    const isCondition = setup.model.callsOnce && above?.id === "WhileDoElse" && above.children[0] === this.spec;
    this.slot.isStateful = setup.model.kind === "action" && !spec.rerun && !isCondition;
    this.#definedAt = definedAt;
    this.#context = new BoundContext(this, host);
    this.#start = buildWithPluginLine(() => spec.create(this.#context), definedAt);
    const leaf = `the leaf ${spec.id}${definedAt ? ` (${definedAt})` : ""}`;
    if (typeof this.#start !== "function") throw new TypeError(`${leaf}: "create" must return a function`);
    if (isAsync(this.#start)) throw new TypeError(`${leaf}: "create" returns an async function, but ${NOT_ASYNC}`);
  }

  override onPause(): void {
    if (this.#steps === undefined) return;
    this.#context.pause();
    this.#inFlight ??= new InFlight(this.#context.tickets, this.#context.calls);
    // A condition or a guard is asked afresh, and a request that has not left is simply made again.
    if (this.kind === "condition" || questionAround(this.slot) || this.#inFlight.hasUnsentCall) this.#suspend();
    // Should the process end before the answer comes, the next one must not send that request again.
    else if (this.#inFlight.awaitsCall) this.endedInPause = interrupted();
  }

  override isWaiting(): boolean {
    const inFlight = this.#inFlight;
    if (inFlight === undefined) return false;
    if (inFlight.awaitsGoal || inFlight.awaitsCall) return true;
    const ending = inFlight.isComplete ? this.#tryToEnd() : STILL_RUNNING;
    this.endedInPause = ending === STILL_RUNNING ? undefined : checkEnding(ending);
    this.#suspend();
    return false;
  }

  override onRestore(): void {
    this.#context.onRestore?.();
  }

  override onResume(): void {
    if (this.state === "RUNNING") questionAround(this.slot)?.halt();
    if (this.#inFlight?.awaitsCall) {
      // It goes on waiting for that answer, with the time that it had left.
      this.#inFlight = undefined;
      this.endedInPause = undefined;
    }
    this.#context.resume();
  }

  protected override onTick(): TickResult {
    try {
      const ending = this.endedInPause ?? this.#advance();
      this.#context.endTick(ending === STILL_RUNNING);
      if (ending !== STILL_RUNNING) return this.#end(ending);
      this.memory.$startedS = this.#context.startedS;
      return "RUNNING";
    } catch (error) {
      throw withPluginLine(error, this.#definedAt);
    }
  }

  protected override onHalt(): void {
    // A guard that fails at the resume halts it, and its parent will then come back to this very start.
    const isOnlyPutOff = this.slot.isDormant && this.slot.model.repeatable === false && isPlaceKept(this.slot);
    try {
      this.#stop();
    } finally {
      if (!isOnlyPutOff) this.#forgetStart();
    }
  }

  /** Lets a paused leaf take in its answers. If that is not its end, whatever it does next waits for the resume. */
  #tryToEnd(): Ending | typeof STILL_RUNNING {
    const context = this.#context;
    const withheld: BoundContext["withheld"] = [];
    context.withheld = withheld;
    try {
      const ending = this.#advance();
      if (ending !== STILL_RUNNING) {
        for (const { publish } of withheld) publish();
      } else {
        context.newCalls.clear();
        if (withheld[0]) copyInto(this.memory, withheld[0].memory);
      }
      return ending;
    } finally {
      context.withheld = undefined;
    }
  }

  /** The start is not forgotten, so the next tick resumes the leaf. */
  #suspend(): void {
    this.#context.dropsOutputs = true;
    try {
      this.#stop();
    } finally {
      this.#context.dropsOutputs = false;
    }
  }

  /** Stops the generator and what it has started. */
  #stop(): void {
    const steps = this.#steps;
    this.#steps = undefined;
    this.#inFlight = undefined;
    try {
      this.#context.halt(() => steps?.return("SUCCESS"));
    } catch (error) {
      throw withPluginLine(error, this.#definedAt);
    }
  }

  #advance(): Ending | typeof STILL_RUNNING {
    this.#context.phase = "tick";
    try {
      if (this.#steps === undefined) {
        this.#context.lastRead = undefined;
        // A saved position keeps a leaf's memory, but not its generator.
        this.#context.isResumed = typeof this.memory.$startedS === "number";
        if (this.#context.isResumed && this.slot.model.repeatable === false) return interrupted();
        this.#context.startedS = this.memory.$startedS ?? this.#context.elapsedS;
        const started = this.#start();
        if (!isSteps(started)) return started;
        this.#steps = started;
        if (this.kind === "condition") holdWork(this.slot, "dormant");
      }
      const step = this.#steps.next();
      if (step.done) return step.value;
      if (step.value !== undefined) checkYielded(step.value);
      return STILL_RUNNING;
    } catch (error) {
      if (error instanceof PortError || error instanceof EndpointError || error instanceof SendError) {
        return { code: "BAD_INPUT", message: error.message };
      }
      throw error;
    } finally {
      this.#context.phase = undefined;
    }
  }

  #forgetStart(): void {
    this.#steps = undefined;
    if (this.endedInPause !== undefined) this.endedInPause = undefined;
    if (this.memory.$startedS !== undefined) this.memory.$startedS = null;
  }

  #end(ending: Ending): TickResult {
    this.#forgetStart();
    this.#context.releaseAll();
    checkEnding(ending);
    this.#context.write({ error: ending === "SUCCESS" ? "" : ending.code });
    return ending === "SUCCESS" ? ending : this.fail(ending.code, String(ending.message ?? ""), this.#context.lastRead);
  }
}

/** A decorator with an output, such as a loop, may give the leaf other work when it comes back. */
function isPlaceKept({ parent }: Slot): boolean {
  if (parent === undefined || parent.model.kind === "control") return parent?.model.keepsPlace === true;
  return Object.values(parent.model.ports).every(({ direction }) => direction === "input") && isPlaceKept(parent);
}

function checkEnding(ending: Ending): Ending {
  if (ending !== "SUCCESS" && typeof ending?.code !== "string") {
    throw new Error(
      `it returned ${showValue(ending)}, but it must return "SUCCESS" or { code, message }, at once or from a generator, and cannot be async. For RUNNING, yield`,
    );
  }
  return ending;
}

/** Either would be dropped in silence, with the goal unsent or the promise not waited for. */
function checkYielded(value: unknown): void {
  if (value instanceof Promise) throw new Error(`it yielded a promise, but ${NOT_ASYNC}`);
  if (Object.prototype.toString.call(value) === "[object Generator]") {
    throw new Error("it yielded a generator, which then never runs. Write yield* with the star");
  }
}

function isSteps(started: Ending | Steps): started is Steps {
  return typeof started === "object" && started !== null && Symbol.iterator in started;
}
