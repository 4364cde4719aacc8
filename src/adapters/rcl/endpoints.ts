import { RecentMap } from "../../ros/recent-map.js";
import { type Endpoint, EndpointError, type RosEvent } from "../../ros/transport.js";
import { ActionClient } from "./action-client.js";
import { ActionServer } from "./action-server.js";
import { ActionWatch } from "./action-watch.js";
import { qos } from "./qos.js";
import { rclReason } from "./rcl-reason.js";
import type { Handle } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { type Respond, ServiceClient, serve } from "./services.js";
import { createPublisher, type Publish, Subscription } from "./topics.js";

const INTERFACE_KINDS = {
  actionClient: "action",
  actionServer: "action",
  serviceClient: "srv",
  serviceServer: "srv",
  publisher: "msg",
  subscription: "msg",
} as const;

/** Everything that the node has opened, by name. Nothing is closed before the node is. */
export class Endpoints {
  readonly publishers = new Map<string, Publish>();
  readonly subscriptions = new Map<string, Subscription>();
  readonly serviceClients = new Map<string, ServiceClient>();
  readonly actionClients = new Map<string, ActionClient>();
  readonly actionServers = new Map<string, ActionServer>();
  readonly watches = new Map<string, ActionWatch>();
  /** Calls to this node's services, by the `requestId` of their event. */
  readonly unanswered = new RecentMap<number, Respond>();
  readonly #node: RosNode;
  readonly #clock: Handle;
  readonly #emit: (event: RosEvent) => void;
  readonly #opened = new Map<string, Endpoint>();
  #requestCount = 0;

  constructor(node: RosNode, clock: Handle, emit: (event: RosEvent) => void) {
    this.#node = node;
    this.#clock = clock;
    this.#emit = emit;
  }

  open(endpoints: readonly Endpoint[]): void {
    for (const { kind, type } of endpoints) this.#node.types.require(type, INTERFACE_KINDS[kind]);
    for (const endpoint of endpoints) {
      const { kind, name, type } = endpoint;
      const key = `${kind} ${name}`;
      const before = this.#opened.get(key);
      if (before && before.type !== type) {
        throw new EndpointError(
          `${name} is open as ${before.type}, and cannot also be ${type}. Give it one type, and restart the node to change it.`,
        );
      }
      if (before && !asksMore(endpoint, before)) continue;
      try {
        this.#create(endpoint);
      } catch (error) {
        if (error instanceof EndpointError) throw error;
        throw new EndpointError(`ROS cannot open ${name} as ${type}: ${rclReason(error)}`);
      }
      this.#opened.set(key, endpoint);
    }
  }

  watch(server: string): void {
    if (!this.watches.has(server)) this.watches.set(server, new ActionWatch(this.#node, server, this.#emit));
  }

  #create(endpoint: Endpoint): void {
    const { name, type } = endpoint;
    const node = this.#node;
    const emit = this.#emit;
    switch (endpoint.kind) {
      case "publisher":
        this.publishers.set(
          name,
          createPublisher(node, name, type, endpoint.latched ? qos("latched", 1) : qos("reliable")),
        );
        break;
      case "subscription": {
        const subscription =
          this.subscriptions.get(name) ??
          new Subscription(node, name, type, (message) => emit({ kind: "message", topic: name, message }));
        subscription.listen(endpoint.qos, endpoint.delivery);
        this.subscriptions.set(name, subscription);
        break;
      }
      case "serviceClient":
        this.serviceClients.set(name, new ServiceClient(node, name, type));
        break;
      case "serviceServer":
        serve(node, name, type, (request, respond) => {
          this.unanswered.set(++this.#requestCount, respond);
          emit({ kind: "request", service: name, requestId: this.#requestCount, request });
        });
        break;
      case "actionClient":
        this.actionClients.set(name, new ActionClient(node, name, type, emit));
        this.watch(name);
        break;
      case "actionServer":
        this.actionServers.set(name, new ActionServer(node, this.#clock, name, type, emit));
        break;
    }
  }
}

/** Whether opening a name again may change anything. A subscription sorts that out itself. */
function asksMore(endpoint: Endpoint, before: Endpoint): boolean {
  if (endpoint.kind === "publisher" && before.kind === "publisher") return endpoint.latched && !before.latched;
  return endpoint.kind === "subscription";
}
