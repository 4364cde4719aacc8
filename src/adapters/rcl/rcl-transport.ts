import { setTimeout as sleep } from "node:timers/promises";
import type { MessageSchema } from "../../ros/message.js";
import {
  type Clocks,
  type Command,
  type Endpoint,
  type GoalId,
  type RosEvent,
  type Transport,
  WATCHDOG_PERIOD_MS,
} from "../../ros/transport.js";
import type { ActionServer } from "./action-server.js";
import { Endpoints } from "./endpoints.js";
import { GraphWatcher } from "./graph-watcher.js";
import { rclReason } from "./rcl-reason.js";
import type { RosNode } from "./ros-node.js";
import type { RosTime } from "./ros-time.js";

/** Time for the last messages to be sent again if they were lost, and for clients to collect their results. */
const LINGER_MS = 150;
const EARLY_WATCHDOG_MS = 15;

/** The `Transport` on real ROS 2. */
export class RclTransport implements Transport {
  readonly nodeName: string;
  readonly #node: RosNode;
  readonly #time: RosTime;
  readonly #endpoints: Endpoints;
  readonly #discovery: GraphWatcher;
  readonly #failures: RosEvent[] = [];
  #deliver: ((event: RosEvent) => void) | undefined;
  #watchdog: NodeJS.Timeout | undefined;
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
    let watchedMs = performance.now();
    const watch = (): void => {
      watchedMs = performance.now();
      this.#watchdog?.refresh();
      this.#node.guard(() => this.#discovery.poll());
      this.#emit({ kind: "watchdog" });
    };
    this.#watchdog = setTimeout(watch, WATCHDOG_PERIOD_MS);
    this.#time.every(tickPeriodMs, () => {
      for (const subscription of this.#endpoints.subscriptions.values()) subscription.deliverLatest();
      this.#emit({ kind: "tick" });
      // Waking up is most of what an idle node costs, so a watchdog that is nearly due shares this wake-up.
      if (performance.now() - watchedMs >= WATCHDOG_PERIOD_MS - EARLY_WATCHDOG_MS) watch();
    });
    this.#reportFailuresSoon();
    this.#node.spin();
  }

  send(command: Command): void {
    if (this.closed) return;
    try {
      this.#send(command);
    } catch (error) {
      this.#failures.push({ kind: "sendFailed", command, reason: rclReason(error) });
      if (this.#deliver) this.#reportFailuresSoon();
    }
  }

  now(): Clocks {
    return { rosNs: this.#time.nowNs(), steadyMs: performance.now() };
  }

  close(): Promise<void> {
    this.#deliver = undefined;
    clearTimeout(this.#watchdog);
    this.#watchdog = undefined;
    this.#time.stop();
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
      case "watchAction":
        this.#endpoints.watch(command.server);
        break;
      case "callService":
        opened(serviceClients, command.server).call(command.request, (response) =>
          this.#emit({ kind: "response", requestId: command.requestId, response }),
        );
        break;
      case "publish":
        opened(publishers, command.topic)(command.message);
        break;
      case "respond": {
        const respond = unanswered.get(command.requestId);
        if (!respond) throw new Error(`request ${command.requestId} is not waiting for an answer`);
        respond(command.response);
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

  #reportFailuresSoon(): void {
    setImmediate(() => {
      for (const failure of this.#failures.splice(0)) this.#emit(failure);
    });
  }

  #emit(event: RosEvent): void {
    // What a new server says must not come before the news of it, or be put down to the server before it.
    if (event.kind === "goalReply" || event.kind === "goalStatuses") this.#discovery.checkAction(event.server);
    this.#node.guard(() => this.#deliver?.(event));
  }
}

function opened<Opened>(byName: ReadonlyMap<string, Opened>, name: string): Opened {
  const endpoint = byName.get(name);
  if (!endpoint) throw new Error(`${name} is not open for this`);
  return endpoint;
}
