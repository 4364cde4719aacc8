import type { RosEvent } from "../../ros/transport.js";
import type { Endpoints } from "./endpoints.js";
import type { RosNode } from "./ros-node.js";

const POLL_PERIOD_MS = 200;
const FLICKER_MS = 500;
/** Listing reads the whole graph, so it slows down once the node has had time to discover what was there. */
const LISTING = { settledAfterMs: 10_000, settledPeriodMs: 1000 };

/** Turns the state of the graph into events. It has to poll: rclnodejs reports no change to it. */
export class GraphWatcher {
  readonly #node: RosNode;
  readonly #endpoints: Endpoints;
  readonly #emit: (event: RosEvent) => void;
  readonly #startedMs = performance.now();
  /** For each server, what was last reported of it. */
  readonly #reported = new Map<string, string>();
  readonly #lastUpMs = new Map<string, number>();
  #listed = "";
  #nextPollMs = 0;
  #nextListingMs = 0;

  constructor(node: RosNode, endpoints: Endpoints, emit: (event: RosEvent) => void) {
    this.#node = node;
    this.#endpoints = endpoints;
    this.#emit = emit;
  }

  /** Does whatever is due. */
  poll(): void {
    const nowMs = performance.now();
    if (nowMs < this.#nextPollMs) return;
    this.#nextPollMs = nowMs + POLL_PERIOD_MS;
    const { watches, serviceClients, subscriptions } = this.#endpoints;
    if (nowMs >= this.#nextListingMs) {
      if (nowMs - this.#startedMs > LISTING.settledAfterMs) this.#nextListingMs = nowMs + LISTING.settledPeriodMs;
      this.#listActions();
    }
    for (const server of watches.keys()) this.checkAction(server);
    for (const [server, client] of serviceClients) this.#report(server, client.isUp(), []);
    for (const subscription of subscriptions.values()) subscription.matchPublishers();
  }

  checkAction(server: string): void {
    const watch = this.#endpoints.watches.get(server);
    if (!watch) return;
    const instances = watch.instances();
    const client = this.#endpoints.actionClients.get(server);
    // A server that was up before its status publisher showed would then seem to have restarted.
    const up = instances.length > 0 && watch.canCancel() && (client?.isUp() ?? true);
    if (up) this.#lastUpMs.set(server, performance.now());
    // Fast DDS calls a service absent while its readers and writers differ in number, as they briefly do when a
    // killed server expires beside its successor.
    const mayBeFlicker =
      instances.length > 0 && performance.now() - (this.#lastUpMs.get(server) ?? -Infinity) < FLICKER_MS;
    if (up || !mayBeFlicker) this.#report(server, up, instances);
  }

  #report(server: string, up: boolean, instances: readonly string[]): void {
    const state = (up ? "up" : "") + instances.join();
    if (state === (this.#reported.get(server) ?? "")) return;
    this.#reported.set(server, state);
    this.#emit({ kind: "server", server, up, instances });
  }

  #listActions(): void {
    const servers = this.#node.addon
      .actionGetNamesAndTypes(this.#node.handle)
      .map(({ name }) => name)
      .sort();
    if (servers.join() === this.#listed) return;
    this.#listed = servers.join();
    this.#emit({ kind: "actionsListed", servers });
  }
}
