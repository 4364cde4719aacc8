import type { PortReader, PortWriter } from "../engine/bound-ports.js";
import type { Clock } from "../engine/clock.js";
import { copyData } from "../engine/copy-data.js";
import type { NodeState } from "../engine/status.js";
import type { NodeSetup, TreeNode } from "../engine/tree-node.js";
import { awaitRobotPose, tfBuffer } from "../geometry/tf-buffer.js";
import type { Ticket } from "../goals/ledger-entry.js";
import type { Call } from "../goals/service-calls.js";
import { checkMessage } from "../ros/conform.js";
import type { Message, MessageSchema } from "../ros/message.js";
import type { QosSettings } from "../ros/qos.js";
import { type ActionClient, actionClient } from "./action-client.js";
import { requireObject } from "./check-spec.js";
import { guardedWork } from "./guarded-work.js";
import type { LeafHost, LogLevel, RobotSettings, SharedState, TopicReader } from "./host.js";
import { type Inbox, openInbox } from "./inbox.js";
import type { Shape, Values } from "./leaf.js";
import { requirePlainData } from "./memory.js";
import type { NodeContext, TfBuffer } from "./node-context.js";
import { type ServiceClient, serviceClient } from "./service-client.js";
import { sharedContext } from "./shared-context.js";

/** A sum of tick periods can fall short of its exact value by a rounding error. */
const ROUNDING_S = 1e-9;

/** Binds one node's ports, and keeps the goals and calls that it has started. */
export class BoundContext<Inputs extends Shape = Shape, Outputs extends Shape = Shape, Memory extends object = object>
  implements NodeContext<Inputs, Outputs, Memory>
{
  readonly host: LeafHost;
  readonly treeNode: TreeNode;
  readonly tickets = new Set<Ticket>();
  readonly calls = new Set<Call>();
  /** Those made in the tick or halt that is under way. They leave even if the node ends with it. */
  readonly newCalls = new Set<Call>();
  /** Which of the node's own functions is running, if any. */
  phase: "tick" | "halt" | undefined;
  /** What `read` last gave, for the reason of a failure. */
  lastRead: Values<Inputs> | undefined;
  isResumed = false;
  /** Set while a pause stops the leaf. What it writes to say that it was halted would outlast the pause. */
  dropsOutputs = false;
  startedS = 0;
  /** While it is set, messages are kept here and not published, each with the memory as it was then. */
  withheld: { readonly memory: object; publish(): void }[] | undefined;
  /** Hears that a saved position has been put into the tree. */
  onRestore: (() => void) | undefined;
  readonly #setup: NodeSetup;
  readonly #clock: Clock;
  readonly #readers = new Map<string, PortReader>();
  readonly #writers = new Map<string, PortWriter>();
  readonly #pauseListeners: (() => void)[] = [];
  readonly #resumeListeners: (() => void)[] = [];
  #inboxes: Map<string, Inbox> | undefined;
  #hasWakeTime = false;

  constructor(node: TreeNode, host: LeafHost) {
    const { setup } = node.slot;
    this.host = host;
    this.treeNode = node;
    this.#setup = setup;
    this.#clock = setup.context.clock;
    const { ports, aliases = {} } = setup.model;
    for (const [name, { direction }] of Object.entries(ports)) {
      if (Object.hasOwn(aliases, name)) continue;
      if (direction !== "output") this.#readers.set(name, setup.input(name));
      if (direction !== "input") this.#writers.set(name, setup.output(name));
    }
    for (const [alias, name] of Object.entries(aliases)) {
      if (setup.attribute(alias) && !this.has(name)) this.#readers.set(name, setup.input(alias));
    }
  }

  get memory(): Memory {
    return this.treeNode.memory as Memory;
  }

  set memory(_: Memory) {
    throw new Error("it replaced its memory. Change the fields instead, as in node.memory.count = 0");
  }

  get state(): NodeState {
    return this.treeNode.state;
  }

  get guardsRunningWork(): boolean {
    return guardedWork(this.treeNode.slot) !== undefined;
  }

  subscriberTypes(name: string): readonly string[] | undefined {
    return this.host.subscriberTypes(name);
  }

  get monotonicS(): number {
    return this.host.monotonicS;
  }

  get nowS(): number {
    return this.host.nowS;
  }

  get elapsedS(): number {
    return this.#clock.nowMs / 1000;
  }

  get robot(): RobotSettings {
    return this.host.robot;
  }

  wakeAt(elapsedS: number): void {
    this.#hasWakeTime = true;
    this.#clock.wakeAt((elapsedS - ROUNDING_S) * 1000);
  }

  isDue(elapsedS: number): boolean {
    if (this.elapsedS >= elapsedS - ROUNDING_S) return true;
    this.wakeAt(elapsedS);
    return false;
  }

  onPause(listener: () => void): void {
    this.#pauseListeners.push(listener);
  }

  onResume(listener: () => void): void {
    this.#resumeListeners.push(listener);
  }

  random(): number {
    return this.host.random();
  }

  log(level: LogLevel, message: string): void {
    this.host.shared(sharedContext).log(level, `${this.treeNode.name}: ${message}`);
  }

  describe(type: string): MessageSchema | undefined {
    return this.host.describe(type);
  }

  shared<State>(create: SharedState<State>): State {
    return this.host.shared(sharedContext).shared(create);
  }

  waitFor(missing: () => string | undefined): void {
    this.host.waitFor(missing);
  }

  read(): Values<Inputs> {
    const values: Record<string, unknown> = {};
    for (const [name, reader] of this.#readers) values[name] = reader.read();
    this.lastRead = values as Values<Inputs>;
    return this.lastRead;
  }

  tryRead<Name extends keyof Inputs & string>(name: Name): Values<Inputs>[Name] | undefined {
    const reader = this.#readers.get(name);
    if (!reader) throw new Error(`it read "${name}", which is not one of its inputs`);
    return reader.tryRead() as Values<Inputs>[Name] | undefined;
  }

  readKey(key: string): unknown {
    return this.#setup.blackboard.get(key);
  }

  write(outputs: Readonly<Record<string, unknown>>): void {
    requireObject(outputs, "its outputs");
    for (const [name, value] of Object.entries(outputs)) {
      const writer = this.#writers.get(name);
      if (!writer) throw new Error(`it wrote "${name}", which is not one of its outputs`);
      if (value !== undefined && !this.dropsOutputs) writer.write(value);
    }
  }

  literal<Name extends keyof Inputs & string>(name: Name): Values<Inputs>[Name] | undefined {
    return this.#readers.get(name)?.literal as Values<Inputs>[Name] | undefined;
  }

  has(name: string): boolean {
    return this.#setup.attribute(name) !== undefined;
  }

  action(type: string, name: string, resource?: string): ActionClient {
    // Otherwise a leaf that says "Base" would drive alongside those that say "base".
    return actionClient(this, this.host.open({ kind: "actionClient", type, name }), resource?.toLowerCase());
  }

  service(type: string, name: string): ServiceClient {
    return serviceClient(this, this.host.open({ kind: "serviceClient", type, name }));
  }

  topic(type: string, name: string, { wait = true, qos }: Parameters<NodeContext["topic"]>[2] = {}): TopicReader {
    const topic = this.host.subscribe(type, name, { qos });
    if (wait) this.waitFor(() => (topic.latest ? undefined : `a message on ${topic.name}`));
    return topic;
  }

  inbox(type: string, name: string, options: Parameters<NodeContext["inbox"]>[2] = {}): Inbox {
    const topic = this.host.subscribe(type, name, { ...options, delivery: "every" }).name;
    this.#inboxes ??= new Map();
    const inbox = this.#inboxes.get(topic) ?? openInbox(this.host, topic, this.treeNode.name);
    this.#inboxes.set(topic, inbox);
    return inbox;
  }

  publisher(type: string, name: string, latched = false, qos?: QosSettings): (message: Message) => void {
    const topic = this.host.open({ kind: "publisher", type, name, latched, ...(qos && { qosSettings: qos }) });
    const schema = this.host.describe(type);
    return (message) => {
      // Checked here, since the leaf will have succeeded by the time that the message leaves.
      // It goes as it was given, because only the transport knows the defaults that its type declares.
      if (schema) checkMessage(schema, message);
      if (this.withheld === undefined) this.host.publish(topic, message);
      else this.withheld.push({ memory: copyData(this.memory), publish: () => this.host.publish(topic, message) });
    };
  }

  tf({ wait = true } = {}): TfBuffer {
    return wait ? awaitRobotPose(this.host) : this.host.shared(tfBuffer);
  }

  /** Runs the node's code for a halt, and then releases what it has started. */
  halt(cleanUp: () => void): void {
    this.phase = "halt";
    try {
      cleanUp();
    } finally {
      this.phase = undefined;
      this.releaseAll();
    }
  }

  /** Call it after each tick of the node. */
  endTick(isRunning: boolean): void {
    // A halt follows the one tick of `catch_on_halt` at once.
    if (isRunning && this.newCalls.size > 0 && !this.#setup.context.isCleaningUp) this.newCalls.clear();
    if (!this.#hasWakeTime) this.#clock.wakeAt(this.#clock.nowMs);
    this.#hasWakeTime = false;
    requirePlainData(this.memory);
  }

  /** What the listeners call leaves, and nothing waits for its answer. */
  pause(): void {
    this.phase = "halt";
    try {
      for (const listener of this.#pauseListeners) listener();
    } finally {
      this.phase = undefined;
      for (const call of this.newCalls) {
        this.calls.delete(call);
        this.host.dropCall(call, true);
      }
      this.newCalls.clear();
    }
  }

  resume(): void {
    for (const listener of this.#resumeListeners) listener();
  }

  /** Hands every goal to the ledger, and forgets every call. */
  releaseAll(): void {
    if (this.tickets.size === 0 && this.calls.size === 0) return;
    for (const ticket of this.tickets) this.host.releaseGoal(ticket);
    for (const call of this.calls) this.host.dropCall(call, this.newCalls.has(call));
    this.tickets.clear();
    this.calls.clear();
    this.newCalls.clear();
  }
}
