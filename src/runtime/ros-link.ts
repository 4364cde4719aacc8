import { GoalIds } from "../goals/goal-id.js";
import { Ledger } from "../goals/ledger.js";
import type { GoalRequest, Ticket } from "../goals/ledger-entry.js";
import { ServerPresence } from "../goals/server-presence.js";
import { type Call, ServiceCalls } from "../goals/service-calls.js";
import type {
  Heard,
  LeafHost,
  Listener,
  LogLevel,
  RobotSettings,
  SubscriptionOptions,
  TopicReader,
} from "../nodes/host.js";
import { measuredAt } from "../nodes/message-age.js";
import type { Message, MessageSchema } from "../ros/message.js";
import type { Stamp } from "../ros/time.js";
import type { Clocks, Command, Endpoint, RosEvent, Transport } from "../ros/transport.js";
import { KeptStates } from "./checkpoint.js";
import { type Emit, summariseGoal } from "./events.js";
import { MonotonicClock } from "./monotonic-clock.js";
import type { Parameters } from "./parameters.js";

/** What a tree asked of ROS while it was built. */
export interface Needs {
  /** By full name. */
  readonly endpoints: Endpoint[];
  readonly waits: (() => string | undefined)[];
}

/** The runtime's side of the transport: the frozen clocks, open endpoints, newest messages, goals and calls. */
export class RosLink implements LeafHost {
  readonly robot: RobotSettings;
  readonly nodeName: string;
  readonly startMs: number;
  readonly discovery: ServerPresence;
  readonly ledger: Ledger;
  readonly kept = new KeptStates();
  /** The full name of every action that a tree has opened. */
  readonly actionClients = new Set<string>();
  nowS = 0;
  steadyMs = 0;
  /** When ROS time left zero, where it stands until a simulator's first message. Until then, the present. */
  clockStartMs = 0;
  /** What has happened since this steady time is not in `state_file` yet, so its goals and calls wait. */
  unsavedFromMs = Infinity;
  /** Set when a topic is read whose messages wake nothing, and are taken only for a tick. */
  hasSampled = false;
  readonly #transport: Transport;
  readonly #schemas = new Map<string, MessageSchema>();
  readonly #acceptTimeoutMs: number;
  readonly #monotonic: MonotonicClock;
  readonly #emit: Emit;
  readonly #calls: ServiceCalls;
  readonly #fullNames = new Map<string, string>();
  readonly #watched = new Set<string>();
  readonly #subscriberTypes = new Map<string, readonly string[] | undefined>();
  readonly #sampled = new Set<string>();
  readonly #unsent = new Set<string>();
  readonly #latest = new Map<string, Heard>();
  readonly #listeners = new Map<string, Listener[]>();
  readonly #jumpListeners: (() => void)[] = [];
  readonly #sharedStates = new Map<unknown, unknown>();
  readonly #services = new Map<string, (request: Message) => Message>();
  readonly #outbox: Command[] = [];
  #needs: Needs | undefined;
  #seed: number;

  constructor(transport: Transport, robot: RobotSettings, processId: string, parameters: Parameters, emit: Emit) {
    this.robot = robot;
    this.nodeName = transport.nodeName;
    this.#transport = transport;
    this.#acceptTimeoutMs = parameters.accept_timeout * 1000;
    this.#monotonic = new MonotonicClock(parameters.use_sim_time);
    this.#emit = emit;
    this.#seed = Number.parseInt(processId.slice(0, 8), 16);
    this.setClocks(transport.now());
    this.startMs = this.steadyMs;
    this.discovery = new ServerPresence(this.startMs);
    this.#calls = new ServiceCalls(this.discovery);
    this.ledger = new Ledger(new GoalIds(this.nodeName, processId), this.discovery, (goal) =>
      emit({ kind: "goal", goal: summariseGoal(goal) }),
    );
    this.#addToCheckpoints();
  }

  /** The newest message of each topic. */
  get heard(): ReadonlyMap<string, Heard> {
    return this.#latest;
  }

  get monotonicS(): number {
    return this.#monotonic.nowS;
  }

  /** Whether a goal or a call is on its way to starting or ending. */
  get isInTransit(): boolean {
    return (
      this.#calls.hasPending || this.ledger.hasSuspects || this.ledger.openGoals.some(({ state }) => state !== "active")
    );
  }

  /** Whether anything takes in each message of a topic, and not only its newest. */
  isListenedTo(topic: string): boolean {
    return this.#listeners.has(topic);
  }

  get hasUnsentCalls(): boolean {
    return this.#calls.hasUnsent;
  }

  /** Gives the seconds by which ROS time has stepped back. */
  setClocks(clocks: Clocks): number {
    const [wasZero, beforeS] = [this.nowS === 0, this.monotonicS];
    this.nowS = Number(clocks.rosNs) / 1e9;
    this.steadyMs = clocks.steadyMs;
    const steppedBackS = this.#monotonic.update(clocks);
    if (!wasZero) return steppedBackS;
    this.clockStartMs = this.steadyMs;
    // A message that came before the clock is not as old as the simulation.
    for (const [topic, { message, measuredS }] of this.#latest) if (measuredS === beforeS) this.#keep(topic, message);
    return steppedBackS;
  }

  #keep(topic: string, message: Message, ageMs = 0): void {
    const { header } = message as { header?: { stamp?: Stamp } };
    this.#latest.set(topic, {
      message,
      receivedS: this.nowS - ageMs / 1000,
      measuredS: Math.min(measuredAt(header?.stamp, this), this.monotonicS - ageMs / 1000),
    });
  }

  receive(event: RosEvent): void {
    if (event.kind === "message") {
      this.#keep(event.topic, event.message, event.ageMs);
      for (const listener of this.#listeners.get(event.topic) ?? []) listener(event.message, event.stored === true);
    } else if (event.kind === "request") {
      const response = this.#services.get(event.service)?.(event.request);
      if (response) this.#outbox.push({ kind: "respond", requestId: event.requestId, response });
    } else if (event.kind === "server") {
      const loss = this.discovery.update(event, this.steadyMs);
      if (loss) this.ledger.loseServer(event.server, loss, this.steadyMs);
      if (loss) this.#calls.loseServer(event.server);
    } else if (event.kind === "subscribers") {
      this.#subscriberTypes.set(event.topic, event.types);
    } else if (event.kind === "actionsListed") {
      // A goal left by a crash can be on any server, even one that this tree does not use.
      for (const server of event.servers) if (!this.#watched.has(server)) this.send({ kind: "watchAction", server });
      for (const server of event.servers) this.#watched.add(server);
    } else {
      this.ledger.handle(event, this.steadyMs);
      this.#calls.handle(event);
      if (event.kind === "sendFailed") this.#reportUnsent(event.command, event.reason);
    }
  }

  /** A goal or a call fails its leaf instead. The rest may fail many times a second, so each is told once. */
  #reportUnsent({ kind, ...command }: Command, reason: string): void {
    const to = "server" in command ? ` to ${command.server}` : "topic" in command ? ` on ${command.topic}` : "";
    if (kind === "sendGoal" || kind === "callService" || this.#unsent.has(kind + to)) return;
    this.#unsent.add(kind + to);
    this.#emit({ kind: "log", level: "error", message: `ROS could not send a ${kind} command${to}: ${reason}` });
  }

  /** Sends what is due: cancels, then goals, then calls and messages. `maySendGoals` is as for `Ledger.flush`. */
  flush(maySendGoals: boolean): void {
    for (const command of this.ledger.flush(this.steadyMs, maySendGoals, this.unsavedFromMs)) this.send(command);
    for (const command of this.#calls.flush(this.steadyMs, this.unsavedFromMs)) this.send(command);
    if (this.#outbox.length > 0) for (const command of this.#outbox.splice(0)) this.send(command, true);
  }

  /** Sends at once. Leaves cannot: what they ask for waits for `flush`. */
  send(command: Command, fromTree?: true): void {
    this.#transport.send(command);
    this.#emit({ kind: "command", command, fromTree });
  }

  /** As `Transport.hasSubscribers`. */
  hasSubscribers(topic: string): boolean {
    return this.#transport.hasSubscribers(topic);
  }

  clockJumpedBack(): void {
    for (const [topic, { message }] of this.#latest)
      this.#latest.set(topic, { message, receivedS: -Infinity, measuredS: -Infinity });
    for (const listener of this.#jumpListeners) listener();
  }

  /** Runs `build`, and notes what its leaves ask for. */
  collectNeeds<Built>(build: () => Built): [Built, Needs] {
    const needs = { endpoints: [], waits: [] };
    this.#needs = needs;
    try {
      return [build(), needs];
    } finally {
      this.#needs = undefined;
    }
  }

  open(endpoint: Endpoint): string {
    const key = JSON.stringify(endpoint);
    let name = this.#fullNames.get(key);
    if (name === undefined) {
      name = this.#transport.resolve(endpoint.name);
      this.#transport.open([{ ...endpoint, name }]);
      this.#fullNames.set(key, name);
      if (endpoint.kind === "subscription" && endpoint.delivery !== "every") this.#sampled.add(name);
      if (endpoint.kind === "actionClient") this.actionClients.add(name);
    }
    this.#needs?.endpoints.push({ ...endpoint, name });
    return name;
  }

  waitFor(missing: () => string | undefined): void {
    this.#needs?.waits.push(missing);
  }

  subscriberTypes(name: string): readonly string[] | undefined {
    const topic = this.#transport.resolve(name);
    if (!this.#subscriberTypes.has(topic)) {
      this.#subscriberTypes.set(topic, undefined);
      this.send({ kind: "watchSubscribers", topic });
    }
    return this.#subscriberTypes.get(topic);
  }

  random(): number {
    this.#seed = (Math.imul(this.#seed, 1664525) + 1013904223) >>> 0;
    return this.#seed / 2 ** 32;
  }

  describe(type: string): MessageSchema | undefined {
    // Nodes ask on every tick. An absent type is asked for again, since it may be installed before a reload.
    const schema = this.#schemas.get(type) ?? this.#transport.describe(type);
    if (schema) this.#schemas.set(type, schema);
    return schema;
  }

  shared<State>(create: (host: LeafHost) => State): State {
    if (!this.#sharedStates.has(create)) this.#sharedStates.set(create, create(this));
    return this.#sharedStates.get(create) as State;
  }

  log(level: LogLevel, message: string): void {
    this.#emit({ kind: "log", level, message });
  }

  subscribe(type: string, name: string, options: SubscriptionOptions = {}): TopicReader {
    const { qos = "match", delivery = qos === "latched" ? "every" : "latest", onMessage } = options;
    const profile = typeof qos === "string" ? { qos } : ({ qos: "match", qosSettings: qos } as const);
    const topic = this.open({ kind: "subscription", type, name, ...profile, delivery });
    if (onMessage) this.listen(topic, onMessage);
    const link = this;
    return {
      name: topic,
      get latest() {
        return link.latest(topic);
      },
    };
  }

  serve(type: string, name: string, respond: (request: Message) => Message): void {
    this.#services.set(this.open({ kind: "serviceServer", type, name }), respond);
  }

  listen(topic: string, listener: Listener): void {
    this.#listeners.set(topic, [...(this.#listeners.get(topic) ?? []), listener]);
  }

  onClockJump(listener: () => void): void {
    this.#jumpListeners.push(listener);
  }

  checkpoint<State>(name: string, save: () => State, restore: (saved: State) => void): void {
    this.kept.add(name, { save, restore });
  }

  #addToCheckpoints(): void {
    const owned = { clock: this.#monotonic, servers: this.discovery, calls: this.#calls, ledger: this.ledger };
    for (const [name, state] of Object.entries(owned)) this.kept.add(name, state);
    this.checkpoint(
      "link",
      () => {
        const { nowS, steadyMs, clockStartMs, unsavedFromMs } = this;
        return {
          times: { nowS, steadyMs, clockStartMs, unsavedFromMs },
          seed: this.#seed,
          actionClients: [...this.actionClients],
          subscriberTypes: Array.from(this.#subscriberTypes, ([topic, types]) => ({ topic, types })),
          latest: [...this.#latest],
        };
      },
      ({ times, seed, actionClients, subscriberTypes, latest }) => {
        Object.assign(this, times);
        this.#seed = seed;
        for (const server of actionClients) this.actionClients.add(server);
        for (const { topic, types } of subscriberTypes) this.#subscriberTypes.set(topic, types);
        for (const [topic, heard] of latest) this.#latest.set(topic, heard);
      },
    );
  }

  latest(topic: string): Heard | undefined {
    this.hasSampled ||= this.#sampled.has(topic);
    return this.#latest.get(topic);
  }

  publish(topic: string, message: Message): void {
    this.#outbox.push({ kind: "publish", topic, message });
  }

  requestGoal(request: GoalRequest): Ticket {
    const acceptTimeoutMs = Math.max(this.#acceptTimeoutMs, request.acceptTimeoutMs ?? 0);
    return this.ledger.request({ ...request, acceptTimeoutMs }, this.steadyMs);
  }

  releaseGoal(ticket: Ticket): void {
    this.ledger.release(ticket, this.steadyMs);
  }

  cancelGoals(server: string, by: string): void {
    this.ledger.cancelOn(server, by, this.steadyMs);
  }

  call(server: string, request: Message): Call {
    return this.#calls.call(server, request, this.steadyMs);
  }

  pendingCall(requestId: number): Call | undefined {
    return this.#calls.find(requestId);
  }

  dropCall(call: Call, mustLeave = false): void {
    this.#calls.drop(call, mustLeave);
    this.#transport.abandon?.(call.requestId);
  }
}
