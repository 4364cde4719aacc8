import { SendError } from "../../ros/conform.js";
import type { Message, MessageSchema } from "../../ros/message.js";
import { expandName } from "../../ros/names.js";
import {
  type Clocks,
  type Command,
  type Endpoint,
  EndpointError,
  type GoalId,
  type Pace,
  type RosEvent,
  type Transport,
  WATCHDOG_PERIOD_MS,
} from "../../ros/transport.js";
import { Discovery } from "./discovery.js";
import { type Describe, Endpoints } from "./endpoints.js";
import { Executor } from "./executor.js";
import type { Network } from "./network.js";
import type { Payload, Peer } from "./packet.js";
import type { RosClock } from "./ros-clock.js";
import type { Cancel, Scheduler } from "./scheduler.js";
import { ServedGoals } from "./served-goals.js";

/** Fast DDS's lease: how long a killed node stays on the graph. */
const LEASE_MS = 20_000;

/** What every node on one graph shares. */
export interface Medium {
  readonly scheduler: Scheduler;
  readonly clock: RosClock;
  readonly network: Network;
  readonly describe: Describe | undefined;
  readonly resultTimeoutMs: number;
}

/** A `Transport` on a `MemoryGraph`, with the few extras that a simulated server needs. */
export class MemoryNode implements Transport, Peer {
  readonly nodeName: string;
  readonly instance: string;
  /** Replace it to refuse cancels, which a `Transport` alone cannot. */
  acceptsCancel: (goalId: GoalId) => boolean = () => true;
  /** Hears when a message has been put by for the next tick. */
  onMessageHeld: ((topic: string, message: Message) => void) | undefined;
  readonly #medium: Medium;
  readonly #executor = new Executor();
  readonly #discovery = new Discovery((event) => this.#emit(event));
  readonly #endpoints: Endpoints;
  readonly #served: ServedGoals;
  readonly #latest = new Map<string, Message>();
  readonly #calls = new Map<number, { readonly name: string; readonly client: Peer; readonly requestId: number }>();
  #callCount = 0;
  #deliver: ((event: RosEvent) => void) | undefined;
  #tickPeriodMs: number | undefined;
  #stopTicking: Cancel | undefined;

  constructor(nodeName: string, instance: string, medium: Medium) {
    this.nodeName = nodeName;
    this.instance = instance;
    this.#medium = medium;
    this.#endpoints = new Endpoints(medium.describe);
    this.#served = new ServedGoals({
      send: (to, payload) => medium.network.send(this, to, payload),
      publishStatus: (status) => medium.network.publish(this, status, true),
      emit: (event) => this.#emit(event),
      onExpiry: (callback) => this.after(medium.resultTimeoutMs, callback),
      acceptsCancel: (goalId) => this.acceptsCancel(goalId),
    });
    medium.network.join(this);
  }

  get alive(): boolean {
    return !this.#executor.ended;
  }

  resolve(name: string): string {
    const full = expandName(this.nodeName, name);
    if (/^(\/[A-Za-z_]\w*)+$/.test(full)) return full;
    throw new EndpointError(
      `"${name}" is not a ROS name; use letters, digits and underscores, joined by single slashes`,
    );
  }

  describe(type: string): MessageSchema | undefined {
    return this.#medium.describe?.(type);
  }

  open(endpoints: readonly Endpoint[]): void {
    for (const endpoint of endpoints) this.#endpoints.requireType(endpoint);
    const { network } = this.#medium;
    for (const endpoint of endpoints) {
      if (!this.alive || !this.#endpoints.add(endpoint)) continue;
      const { kind, name } = endpoint;
      if (kind === "actionClient") this.#watch(name, "action");
      else if (kind === "serviceClient") this.#watch(name, "service");
      else if (kind === "actionServer") network.announce(this, name, "action");
      else if (kind === "serviceServer") network.announce(this, name, "service");
      else if (kind === "subscription") {
        const durability = endpoint.qosSettings?.durability;
        const qos = durability === undefined ? endpoint.qos : durability === "volatile" ? "reliable" : "latched";
        network.subscribe(this, "message", name, qos);
      }
    }
  }

  start(tickPeriodMs: number, deliver: (event: RosEvent) => void): void {
    this.listen(deliver);
    this.pace({ tickPeriodMs });
    const watchdog = (): void => {
      this.after(WATCHDOG_PERIOD_MS, watchdog);
      this.#emit({ kind: "watchdog" });
    };
    this.after(WATCHDOG_PERIOD_MS, watchdog);
  }

  /** What the ROS timer does. */
  tick(): void {
    if (!this.#executor.awake) return;
    for (const [topic, message] of this.#latest) this.#emit({ kind: "message", topic, message });
    this.#latest.clear();
    this.#emit({ kind: "tick" });
  }

  /** `start` without `tick` and `watchdog`, for a node that only reacts. */
  listen(deliver: (event: RosEvent) => void): void {
    this.#deliver = deliver;
    this.#release("unstarted");
  }

  send(command: Command): void {
    if (!this.alive) return;
    try {
      this.#send(command);
    } catch (error) {
      if (!(error instanceof SendError)) throw error;
      this.after(0, () => this.#emit({ kind: "sendFailed", command, reason: error.message }));
    }
  }

  /** Virtual time costs nothing, so both timers keep their full rates. */
  pace({ tickPeriodMs }: Pick<Pace, "tickPeriodMs">): void {
    if (tickPeriodMs === this.#tickPeriodMs || !this.alive) return;
    this.#tickPeriodMs = tickPeriodMs;
    this.#stopTicking?.();
    this.#stopTicking = this.#medium.clock.every(tickPeriodMs, () => this.tick());
  }

  /** Tests read what is published from the commands, as well as from the graph. */
  hasSubscribers(): boolean {
    return true;
  }

  now(): Clocks {
    return { rosNs: this.#medium.clock.nowNs, steadyMs: this.#medium.scheduler.nowMs };
  }

  close(): Promise<void> {
    this.#end(0);
    return Promise.resolve();
  }

  /** A steady timer of this node's own: it waits through a freeze, and dies with the node. */
  after(delayMs: number, callback: () => void): void {
    this.#medium.scheduler.after(delayMs, () => this.#executor.run(callback));
  }

  /** As `kill -9`. */
  kill(): void {
    this.#end(LEASE_MS);
  }

  setFrozen(frozen: boolean): void {
    if (frozen) this.#executor.hold("frozen");
    else this.#release("frozen");
  }

  /** A busy node is single-threaded and inside a long callback: it can still send, but hears nothing. */
  setBusy(busy: boolean): void {
    if (busy) this.#executor.hold("busy");
    else this.#release("busy");
  }

  receive(payload: Payload, from: Peer): void {
    const queue = payload.kind === "discovery" ? undefined : payload.kind + payload.name;
    this.#executor.run(() => this.#handle(payload, from), queue);
  }

  #handle(payload: Payload, from: Peer): void {
    const { name } = payload;
    switch (payload.kind) {
      case "discovery":
        this.#discovery.onDiscovery(payload, from);
        return;
      case "status":
        this.#discovery.onStatus(payload, from);
        return;
      case "goal":
        this.#served.onGoal(payload, from);
        return;
      case "resultRequest":
        this.#served.onResultRequest(payload, from);
        return;
      case "cancel":
        this.#served.onCancel(payload, from);
        return;
      case "goalReply":
      case "result":
      case "cancelReply":
      case "feedback": {
        const { name: server, ...event } = payload;
        this.#emit({ ...event, server });
        return;
      }
      case "message":
        if (this.#endpoints.get("subscription", name).delivery === "latest") {
          this.#latest.set(name, payload.message);
          this.onMessageHeld?.(name, payload.message);
        } else {
          this.#emit({
            kind: "message",
            topic: name,
            message: payload.message,
            ...(payload.stored && { stored: true }),
          });
        }
        return;
      case "request":
        this.#calls.set(++this.#callCount, { name, client: from, requestId: payload.requestId });
        this.#emit({ kind: "request", service: name, requestId: this.#callCount, request: payload.request });
        return;
      case "response":
        this.#emit({ kind: "response", requestId: payload.requestId, response: payload.response });
        return;
    }
  }

  #send(command: Command): void {
    const { network } = this.#medium;
    switch (command.kind) {
      case "sendGoal": {
        const goal = this.#endpoints.conform("actionClient", command.server, "_Goal", command.goal);
        this.#request({ kind: "goal", name: command.server, goalId: command.goalId, goal });
        return;
      }
      case "requestResult":
        this.#endpoints.get("actionClient", command.server);
        this.#request({ kind: "resultRequest", name: command.server, goalId: command.goalId });
        return;
      case "cancelGoal": {
        const { server: name, goalId, requestId } = command;
        if (!this.#discovery.isWatched(name)) throw new SendError(`the action ${name} is not watched`);
        this.#request({ kind: "cancel", name, goalId, requestId });
        return;
      }
      case "watchSubscribers":
        // This graph matches endpoints by name alone, so it has no types to tell.
        return;
      case "watchAction":
        this.#watch(command.server, "action");
        return;
      case "callService": {
        const request = this.#endpoints.conform("serviceClient", command.server, "_Request", command.request);
        this.#request({ kind: "request", name: command.server, requestId: command.requestId, request });
        return;
      }
      case "publish": {
        const { topic: name } = command;
        const message = this.#endpoints.conform("publisher", name, "", command.message);
        const { latched, qosSettings } = this.#endpoints.get("publisher", name);
        const durability = qosSettings?.durability;
        network.publish(this, { kind: "message", name, message }, durability ? durability !== "volatile" : latched);
        return;
      }
      case "respond": {
        const call = this.#calls.get(command.requestId);
        if (!call) throw new SendError(`request ${command.requestId} is not waiting for an answer`);
        const response = this.#endpoints.conform("serviceServer", call.name, "_Response", command.response);
        this.#calls.delete(command.requestId);
        network.send(this, call.client, {
          kind: "response",
          name: call.name,
          requestId: call.requestId,
          response,
        });
        return;
      }
      case "acceptGoal":
        if (!this.#served.requestedOn(command.goalId)) throw new SendError(`goal ${command.goalId} awaits no answer`);
        this.#served.answer(command.goalId, command.accepted);
        return;
      case "sendFeedback":
        this.#served.feedback(command.goalId, this.#forGoal(command.goalId, "_Feedback", command.feedback));
        return;
      case "finishGoal":
        this.#served.finish(command.goalId, command.status, this.#forGoal(command.goalId, "_Result", command.result));
        return;
    }
  }

  #forGoal(goalId: GoalId, part: string, message: Message): Message {
    const action = this.#served.runningOn(goalId);
    if (!action) throw new SendError(`goal ${goalId} is not running`);
    return this.#endpoints.conform("actionServer", action, part, message);
  }

  #request(payload: Payload): void {
    for (const server of this.#discovery.instances(payload.name)) this.#medium.network.send(this, server, payload);
  }

  #watch(name: string, serves: "action" | "service"): void {
    if (this.#discovery.isWatched(name)) return;
    this.#discovery.watch(name);
    this.after(0, () => this.#discovery.report(name));
    if (serves === "action") this.#medium.network.subscribe(this, "status", name, "latched");
  }

  #emit(event: RosEvent): void {
    if (this.alive) this.#deliver?.(event);
  }

  #release(hold: "unstarted" | "frozen" | "busy"): void {
    this.#executor.release(hold);
    this.#medium.scheduler.after(0, () => this.#executor.drain());
  }

  #end(noticedAfterMs: number): void {
    this.#executor.end();
    this.#stopTicking?.();
    this.#medium.network.leave(this, noticedAfterMs);
  }
}
