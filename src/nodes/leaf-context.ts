import type { PortReader, PortWriter } from "../engine/bound-ports.js";
import type { NodeSetup, TreeNode } from "../engine/tree-node.js";
import type { Ticket } from "../goals/ledger-entry.js";
import type { Call } from "../goals/service-calls.js";
import { conform } from "../ros/conform.js";
import type { Message } from "../ros/message.js";
import { requireObject } from "./check-spec.js";
import type { LeafHost, RobotSettings } from "./host.js";
import type { ActionClient, HostedLeaf, ServiceClient, Shape, TopicReader, Values } from "./leaf.js";

/** Binds one node's ports, and keeps the goals and calls that it has started. */
export class LeafContext<Inputs extends Shape, Outputs extends Shape> implements HostedLeaf<Inputs, Outputs> {
  readonly host: LeafHost;
  /** What `read` last gave, for the reason of a failure. */
  lastRead: Values<Inputs> | undefined;
  readonly #setup: NodeSetup;
  readonly #node: TreeNode;
  readonly #readers = new Map<string, PortReader>();
  readonly #writers = new Map<string, PortWriter>();
  readonly #tickets = new Set<Ticket>();
  readonly #calls = new Set<Call>();

  constructor(node: TreeNode, setup: NodeSetup, host: LeafHost) {
    this.host = host;
    this.#setup = setup;
    this.#node = node;
    for (const [name, { direction }] of Object.entries(setup.model.ports)) {
      if (direction !== "output") this.#readers.set(name, setup.input(name));
      if (direction !== "input") this.#writers.set(name, setup.output(name));
    }
  }

  get nowS(): number {
    return this.host.nowS;
  }

  get robot(): RobotSettings {
    return this.host.robot;
  }

  random(): number {
    return this.host.random();
  }

  read(): Values<Inputs> {
    const values = Array.from(this.#readers, ([name, reader]) => [name, reader.read()]);
    this.lastRead = Object.fromEntries(values) as Values<Inputs>;
    return this.lastRead;
  }

  write(outputs: Readonly<Record<string, unknown>>): void {
    requireObject(outputs, "its outputs");
    for (const [name, value] of Object.entries(outputs)) {
      const writer = this.#writers.get(name);
      if (!writer) throw new Error(`it wrote "${name}", which is not one of its outputs`);
      if (value !== undefined) writer.write(value);
    }
  }

  literal<Name extends keyof Inputs & string>(name: Name): Values<Inputs>[Name] | undefined {
    return this.#readers.get(name)?.literal as Values<Inputs>[Name] | undefined;
  }

  has(name: string): boolean {
    return this.#setup.attribute(name) !== undefined;
  }

  action(type: string, name: string, resourceName?: string): ActionClient {
    // Otherwise a leaf that says "Base" would drive alongside those that say "base".
    const resource = resourceName?.toLowerCase();
    const server = this.host.open({ kind: "actionClient", type, name });
    return {
      name: server,
      send: (message, replaces) => {
        // The ledger now answers for the replaced goal, and an hour of updates must not pile up here.
        if (replaces) this.#tickets.delete(replaces);
        const ticket = this.host.requestGoal({ node: this.#node.path, server, resource, message, replaces });
        this.#tickets.add(ticket);
        return ticket;
      },
    };
  }

  service(type: string, name: string): ServiceClient {
    const server = this.host.open({ kind: "serviceClient", type, name });
    return {
      name: server,
      call: (request) => {
        const call = this.host.call(server, request);
        this.#calls.add(call);
        return call;
      },
      drop: (call) => {
        this.#calls.delete(call);
        this.host.dropCall(call);
      },
    };
  }

  topic(type: string, name: string): TopicReader {
    const { host } = this;
    const topic = host.open({ kind: "subscription", type, name, qos: "match", delivery: "latest" });
    host.waitFor(() => (host.latest(topic) ? undefined : `a message on ${topic}`));
    return {
      name: topic,
      get latest() {
        return host.latest(topic);
      },
    };
  }

  publisher(type: string, name: string, latched = false): (message: Message) => void {
    const topic = this.host.open({ kind: "publisher", type, name, latched });
    const schema = this.host.describe(type);
    return (message) => {
      // Checked here, since the leaf will have succeeded by the time that the message leaves.
      // It goes as it was given, because only the transport knows the defaults that its type declares.
      if (schema) conform(schema, message);
      this.host.publish(topic, message);
    };
  }

  /** Hands every goal to the ledger, and forgets every call. */
  releaseAll(): void {
    for (const ticket of this.#tickets) this.host.releaseGoal(ticket);
    for (const call of this.#calls) this.host.dropCall(call);
    this.#tickets.clear();
    this.#calls.clear();
  }
}
