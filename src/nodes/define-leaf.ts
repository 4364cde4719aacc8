import { z } from "zod";
import type { NodeModel } from "../engine/manifest.js";
import { inout, input, output, type Port } from "../engine/ports.js";
import type { TickResult } from "../engine/status.js";
import { type NodeSetup, PortError, TreeNode } from "../engine/tree-node.js";
import { SendError } from "../ros/conform.js";
import { EndpointError } from "../ros/transport.js";
import { checkSpec, isAsync, NOT_ASYNC } from "./check-spec.js";
import type { LeafHost } from "./host.js";
import type { Ending, HostedLeaf, Leaf, Shape, Steps } from "./leaf.js";
import { LeafContext } from "./leaf-context.js";

/** A node type that needs the runtime. */
export interface LeafDefinition extends NodeModel {
  create(setup: NodeSetup, host: LeafHost): TreeNode;
}

/** What every kind of leaf declares. A name among both the inputs and the outputs is one port that goes both ways. */
export interface LeafBasics<Inputs extends Shape, Outputs extends Shape> {
  readonly id: string;
  readonly description?: string;
  readonly inputs?: Inputs;
  readonly outputs?: Outputs;
}

export interface LeafSpec<Inputs extends Shape, Outputs extends Shape, Context = Leaf<Inputs, Outputs>>
  extends LeafBasics<Inputs, Outputs> {
  /** A condition runs again on every tick. An action, the default, keeps its result until its parent resets it. */
  readonly kind?: "action" | "condition";
  /**
   * Called when a tree is built, which is the time to open endpoints. It returns what runs each time the leaf starts:
   * a plain function, or a generator function that yields once for each tick of RUNNING.
   */
  create(leaf: Context): () => Ending | Steps;
}

/** What `check` may know of a built-in leaf besides its ports. */
type Hints = Pick<NodeModel, "readsTopic" | "impliedReads">;

const STILL_RUNNING = Symbol("still running");
const ERROR_PORT = z.string().describe("The code of the failure, or empty on success");

/** Defines a leaf of any kind. It is synchronous: it may not await, read a clock or do I/O of its own. */
export function defineLeaf<Inputs extends Shape = Record<never, never>, Outputs extends Shape = Record<never, never>>(
  spec: LeafSpec<Inputs, Outputs>,
): LeafDefinition {
  checkSpec(spec, { kind: "text?", create: "function" });
  if (![undefined, "action", "condition"].includes(spec.kind)) {
    throw new TypeError(`the leaf ${spec.id}: "kind" must be "action" or "condition"`);
  }
  return defineHostedLeaf(spec);
}

export function defineHostedLeaf<
  Inputs extends Shape = Record<never, never>,
  Outputs extends Shape = Record<never, never>,
>(spec: LeafSpec<Inputs, Outputs, HostedLeaf<Inputs, Outputs>> & Hints): LeafDefinition {
  const { id, kind = "action", description = "", readsTopic, impliedReads } = spec;
  const ports = new Map<string, Port>(Object.entries(spec.inputs ?? {}).map(([name, type]) => [name, input(type)]));
  for (const [name, type] of Object.entries<z.ZodType>({ ...spec.outputs, error: ERROR_PORT })) {
    const read = ports.get(name);
    ports.set(name, read ? inout(read.schema) : output(type));
  }
  return {
    id,
    kind,
    description,
    ports: Object.fromEntries(ports),
    readsTopic,
    impliedReads,
    create: (setup, host) => new LeafNode(setup, host, spec.create),
  };
}

class LeafNode<Inputs extends Shape, Outputs extends Shape> extends TreeNode {
  readonly #context: LeafContext<Inputs, Outputs>;
  readonly #start: () => Ending | Steps;
  #steps: Steps | undefined;

  constructor(setup: NodeSetup, host: LeafHost, create: (leaf: LeafContext<Inputs, Outputs>) => () => Ending | Steps) {
    super(setup);
    this.slot.isStateful = setup.model.kind === "action";
    this.#context = new LeafContext(this, setup, host);
    this.#start = create(this.#context);
    const { id } = setup.model;
    if (typeof this.#start !== "function") throw new TypeError(`the leaf ${id}: "create" must return a function`);
    if (isAsync(this.#start))
      throw new TypeError(`the leaf ${id}: "create" returns an async function, but ${NOT_ASYNC}`);
  }

  protected override onTick(): TickResult {
    const ending = this.#advance();
    if (ending === STILL_RUNNING) return "RUNNING";
    this.#steps = undefined;
    this.#context.releaseAll();
    if (ending !== "SUCCESS" && typeof ending?.code !== "string") {
      throw new Error(
        'it must return "SUCCESS" or { code, message }, at once or from a generator, and cannot be async',
      );
    }
    this.#context.write({ error: ending === "SUCCESS" ? "" : ending.code });
    return ending === "SUCCESS" ? ending : this.fail(ending.code, ending.message, this.#context.lastRead);
  }

  protected override onHalt(): void {
    const steps = this.#steps;
    this.#steps = undefined;
    try {
      steps?.return("SUCCESS");
    } finally {
      this.#context.releaseAll();
    }
  }

  #advance(): Ending | typeof STILL_RUNNING {
    try {
      if (this.#steps === undefined) {
        this.#context.lastRead = undefined;
        const started = this.#start();
        if (!isSteps(started)) return started;
        this.#steps = started;
      }
      const step = this.#steps.next();
      return step.done ? step.value : STILL_RUNNING;
    } catch (error) {
      if (error instanceof PortError || error instanceof EndpointError || error instanceof SendError) {
        return { code: "BAD_INPUT", message: error.message };
      }
      throw withPluginLine(error);
    }
  }
}

/** Only the file's own name, so that a recording replays from another folder. */
function withPluginLine(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const place = /^ +at (?!.*node_modules).*\/([^/]+\.mjs:\d+)/m.exec(error.stack ?? "")?.[1];
  return place ? new Error(`${error.message} (${place})`, { cause: error }) : error;
}

function isSteps(started: Ending | Steps): started is Steps {
  return typeof started === "object" && started !== null && Symbol.iterator in started;
}
