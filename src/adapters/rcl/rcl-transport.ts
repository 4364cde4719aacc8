import { setTimeout as sleep } from "node:timers/promises";
import type { MessageSchema } from "../../ros/message.js";
import type { Clocks, Command, Endpoint, GoalId, Pace, RosEvent, Transport } from "../../ros/transport.js";
import type { ActionServer } from "./action-server.js";
import { Endpoints } from "./endpoints.js";
import { GraphWatcher } from "./graph-watcher.js";
import { rclReason } from "./rcl-reason.js";
import type { RosNode } from "./ros-node.js";
import type { RosTime } from "./ros-time.js";
import { Ticker } from "./ticker.js";

/** Time for the last messages to be sent again if they were lost, and for clients to collect their results. */
const LINGER_MS = 150;
/** With no ticks, sampled topics are still taken this often, so that the age of their messages is known. */
const HOLD_PERIOD_MS = 200;

/** The `Transport` on real ROS 2. */
export class RclTransport implements Transport {
  readonly nodeName: string;
  readonly #node: RosNode;
  readonly #time: RosTime;
  readonly #endpoints: Endpoints;
  readonly #discovery: GraphWatcher;
  readonly #failures: RosEvent[] = [];
  #deliver: ((event: RosEvent) => void) | undefined;
  #ticker: Ticker | undefined;
  /** When sampled topics were last taken, on the steady clock and on the timer's. */
  #held = { steadyMs: 0, timerMs: 0 };
  #closing: Promise<void> | undefined;

  constructor(node: RosNode, time: RosTime) {
    const emit = (event: RosEvent): void => this.#emit(event);
    this.nodeName = node.name;
    this.#node = node;
    this.#time = time;
    this.#endpoints = new Endpoints(node, time.clock, emit);
    this.#discovery = new GraphWatcher(node, this.#endpoints, emit);
  }

  /** True from the call of `close` on. The addon does not survive a call on a handle that it has freed. */
  get closed(): boolean {
    return this.#closing !== undefined;
  }

  resolve(name: string): string {
    if (this.closed) throw new Error("the node is closed");
    return this.#node.resolve(name);
  }

  describe(type: string): MessageSchema | undefined {
    return this.#node.types.describe(type);
  }

  open(endpoints: readonly Endpoint[]): void {
    if (!this.closed) this.#endpoints.open(endpoints);
  }

  start(tickPeriodMs: number, deliver: (event: RosEvent) => void): void {
    if (this.closed) return;
    this.#deliver = deliver;
    const { subscriptions, tfSubscriptions } = this.#endpoints;
    const onTimer = (kind: "tick" | "watchdog"): void =>
      this.#node.guard(() => {
        if (kind === "tick" || performance.now() - this.#held.steadyMs >= HOLD_PERIOD_MS) {
          const topics = [...tfSubscriptions.values(), ...subscriptions.values()];
          const { timerMs: sinceMs } = this.#held;
          const timerMs = this.#time.timerMs();
          this.#held = { steadyMs: performance.now(), timerMs };
          for (const topic of topics) topic.hold(timerMs, sinceMs);
          if (kind === "tick") for (const topic of topics) topic.deliver(timerMs);
        }
        this.#discovery.answerNewWatches();
        this.#emit({ kind });
        this.#discovery.poll();
      });
    this.#ticker = new Ticker({
      periodMs: tickPeriodMs,
      time: this.#time,
      onTick: () => onTimer("tick"),
      onWatchdog: () => onTimer("watchdog"),
    });
    this.#reportFailuresSoon();
    this.#node.spin();
  }

  send(command: Command): void {
    if (this.closed) return;
    try {
      this.#send(command);
    } catch (error) {
      this.#fail(command, error);
    }
  }

  pace(pace: Pace): void {
    if (!this.closed) this.#ticker?.pace(pace);
  }

  hasSubscribers(topic: string): boolean {
    return !this.closed && opened(this.#endpoints.publishers, topic).hasSubscribers();
  }

  now(): Clocks {
    return { rosNs: this.#time.nowNs(), steadyMs: performance.now() };
  }

  close(): Promise<void> {
    this.#deliver = undefined;
    this.#ticker?.stop();
    this.#closing ??= sleep(LINGER_MS).then(() => this.#node.shutDown());
    return this.#closing;
  }

  #send(command: Command): void {
    const { actionClients, watches, serviceClients, publishers, unanswered } = this.#endpoints;
    switch (command.kind) {
      case "sendGoal":
        opened(actionClients, command.server).sendGoal(command.goalId, command.goal);
        break;
      case "requestResult":
        opened(actionClients, command.server).requestResult(command.goalId);
        break;
      case "cancelGoal":
        opened(watches, command.server).cancel(command.goalId, command.requestId);
        break;
      case "watchSubscribers":
        this.#discovery.watchSubscribers(command.topic);
        break;
      case "watchAction":
        this.#endpoints.watch(command.server);
        break;
      case "callService":
        opened(serviceClients, command.server).call(command.request, (response) =>
          this.#emit({ kind: "response", requestId: command.requestId, response }),
        );
        break;
      case "publish":
        opened(publishers, command.topic).publish(command.message);
        break;
      case "respond": {
        const respond = unanswered.get(command.requestId);
        if (!respond) throw new Error(`request ${command.requestId} is not waiting for an answer`);
        respond(command.response, (error) => this.#fail(command, error));
        unanswered.delete(command.requestId);
        break;
      }
      case "acceptGoal":
        this.#serverOf(command.goalId).answer(command.goalId, command.accepted);
        break;
      case "sendFeedback":
        this.#serverOf(command.goalId).sendFeedback(command.goalId, command.feedback);
        break;
      case "finishGoal":
        this.#serverOf(command.goalId).finish(command.goalId, command.status, command.result);
        break;
      default:
        command satisfies never;
    }
  }

  #serverOf(goalId: GoalId): ActionServer {
    const server = [...this.#endpoints.actionServers.values()].find((candidate) => candidate.holds(goalId));
    if (!server) throw new Error(`this node serves no goal ${goalId}`);
    return server;
  }

  #fail(command: Command, error: unknown): void {
    this.#failures.push({ kind: "sendFailed", command, reason: rclReason(error) });
    if (this.#deliver) this.#reportFailuresSoon();
  }

  /** A goal may be placed by TF as soon as it arrives, with no tick between. */
  #deliverTf(): void {
    const timerMs = this.#time.timerMs();
    for (const topic of this.#endpoints.tfSubscriptions.values()) {
      topic.hold(timerMs);
      topic.deliver(timerMs);
    }
  }

  #reportFailuresSoon(): void {
    setImmediate(() => {
      for (const failure of this.#failures.splice(0)) this.#emit(failure);
    });
  }

  #emit(event: RosEvent): void {
    // What a new server says must not come before the news of it, or be put down to the server before it.
    if (event.kind === "goalReply" || event.kind === "goalStatuses") this.#discovery.checkAction(event.server);
    if (event.kind === "goalRequested") this.#deliverTf();
    this.#node.guard(() => this.#deliver?.(event));
  }
}

function opened<Opened>(byName: ReadonlyMap<string, Opened>, name: string): Opened {
  const endpoint = byName.get(name);
  if (!endpoint) throw new Error(`${name} is not open for this`);
  return endpoint;
}
