import { RecentMap } from "../../ros/recent-map.js";
import { type Endpoint, EndpointError, type RosEvent } from "../../ros/transport.js";
import { ActionClient } from "./action-client.js";
import { ActionServer } from "./action-server.js";
import { ActionWatch } from "./action-watch.js";
import { Publisher } from "./publisher.js";
import { offeringBoth, QUEUE_DEPTH, qos } from "./qos.js";
import { rclReason } from "./rcl-reason.js";
import type { Handle } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { type Respond, ServiceClient, serve } from "./services.js";
import { type OnMessage, Subscription } from "./subscription.js";
import { TfSubscription } from "./tf-subscription.js";

const INTERFACE_KINDS = {
  actionClient: "action",
  actionServer: "action",
  serviceClient: "srv",
  serviceServer: "srv",
  publisher: "msg",
  subscription: "msg",
} as const;

/** A message that has waited no longer than a usual tick counts as new. */
const NEGLIGIBLE_AGE_MS = 20;

/** Everything that the node has opened, by name. Nothing is closed before the node is. */
export class Endpoints {
  readonly publishers = new Map<string, Publisher>();
  readonly subscriptions = new Map<string, Subscription>();
  readonly tfSubscriptions = new Map<string, TfSubscription>();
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
      // Only a topic can be asked for more the second time.
      if (before && kind !== "publisher" && kind !== "subscription") continue;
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
        this.#advertise(endpoint);
        break;
      case "subscription":
        this.#subscribe(endpoint);
        break;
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

  #advertise({ name, type, latched, qosSettings }: Endpoint & { kind: "publisher" }): void {
    const before = this.publishers.get(name);
    const isLatched = qosSettings?.durability ? qosSettings.durability === "transient_local" : latched;
    const asked = qos(isLatched ? "latched" : "reliable", isLatched ? 1 : QUEUE_DEPTH, qosSettings);
    const offered = before ? offeringBoth(asked, before.qos) : asked;
    if (offered.reliability === before?.qos.reliability && offered.durability === before.qos.durability) return;
    this.publishers.set(name, new Publisher(this.#node, name, type, offered));
    before?.close();
  }

  #subscribe({ name, type, qos, qosSettings, delivery }: Endpoint & { kind: "subscription" }): void {
    const onMessage: OnMessage = (message, ageMs, isStored) =>
      this.#emit({
        kind: "message",
        topic: name,
        message,
        ...(ageMs > NEGLIGIBLE_AGE_MS && { ageMs }),
        ...(isStored && { stored: true }),
      });
    if (delivery === "tf") {
      if (!this.tfSubscriptions.has(name))
        this.tfSubscriptions.set(name, new TfSubscription(this.#node, name, type, onMessage));
      return;
    }
    const subscription = this.subscriptions.get(name) ?? new Subscription(this.#node, name, type, onMessage);
    subscription.listen(qos, delivery, qosSettings);
    this.subscriptions.set(name, subscription);
  }
}
