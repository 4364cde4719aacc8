import { createStatusDigest, type StatusList } from "../../ros/status-digest.js";
import type { RosEvent } from "../../ros/transport.js";
import type { PayloadOf, Peer } from "./packet.js";

interface Server {
  serves: "action" | "service" | undefined;
  readonly instances: Set<Peer>;
  readonly digest: (list: StatusList) => StatusList;
  /** A status cannot be heard before its publisher is discovered, so it waits here. */
  readonly earlyStatus: WeakMap<Peer, StatusList>;
  watched: boolean;
  /** What the last `server` event said. */
  reported: string;
}

/** One node's view of the servers on the graph, and the events that changes to it cause. */
export class Discovery {
  readonly #servers = new Map<string, Server>();
  readonly #emit: (event: RosEvent) => void;

  constructor(emit: (event: RosEvent) => void) {
    this.#emit = emit;
  }

  /** Where a request goes. One sent before discovery goes nowhere. */
  instances(name: string): Iterable<Peer> {
    return this.#server(name).instances;
  }

  isWatched(name: string): boolean {
    return this.#server(name).watched;
  }

  watch(name: string): void {
    this.#server(name).watched = true;
  }

  /** Emits a `server` event, if a watched server has changed since the last. */
  report(name: string): void {
    const server = this.#server(name);
    const up = server.instances.size > 0;
    const instances = server.serves === "action" ? [...server.instances].map((peer) => peer.instance) : [];
    const state = up ? `up ${instances.join()}` : "down";
    if (!server.watched || state === server.reported) return;
    server.reported = state;
    this.#emit({ kind: "server", server: name, up, instances });
  }

  onDiscovery({ name, serves, up }: PayloadOf<"discovery">, from: Peer): void {
    const server = this.#server(name);
    const wasUp = server.instances.size > 0;
    server.serves = serves;
    if (up) server.instances.add(from);
    else server.instances.delete(from);
    if (serves === "action" && wasUp !== server.instances.size > 0) this.#listActions();
    this.report(name);
    const goals = server.earlyStatus.get(from);
    server.earlyStatus.delete(from);
    if (goals) this.onStatus({ kind: "status", name, goals }, from);
  }

  onStatus({ name, goals }: PayloadOf<"status">, from: Peer): void {
    const server = this.#server(name);
    if (server.instances.has(from)) this.#emit({ kind: "goalStatuses", server: name, goals: server.digest(goals) });
    else server.earlyStatus.set(from, goals);
  }

  #listActions(): void {
    const actions = [...this.#servers].filter(([, { serves, instances }]) => serves === "action" && instances.size > 0);
    this.#emit({ kind: "actionsListed", servers: actions.map(([name]) => name).sort() });
  }

  #server(name: string): Server {
    let server = this.#servers.get(name);
    if (!server) {
      server = {
        serves: undefined,
        instances: new Set(),
        digest: createStatusDigest(),
        earlyStatus: new WeakMap(),
        watched: false,
        reported: "down",
      };
      this.#servers.set(name, server);
    }
    return server;
  }
}
