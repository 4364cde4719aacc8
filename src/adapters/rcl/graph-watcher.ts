import type { RosEvent } from "../../ros/transport.js";
import type { Endpoints } from "./endpoints.js";
import type { RosNode } from "./ros-node.js";

const GLANCE_PERIOD_MS = 200;
const FLICKER_MS = 500;
/** A survey reads the whole graph, so they thin out once the node has had time to discover what was there. */
const SURVEY = { settledAfterMs: 10_000, settledPeriodMs: 2000 };
/** The endpoints of one server are discovered one by one. */
const CHANGING_MS = 2000;

/**
 * Turns the state of the graph into events. It has to poll, since the addon does not give rcl's guard condition for
 * the graph. Between surveys it only glances at the counts of matched publishers, and at services that are absent.
 */
export class GraphWatcher {
  readonly #node: RosNode;
  readonly #endpoints: Endpoints;
  readonly #emit: (event: RosEvent) => void;
  readonly #startedMs = performance.now();
  /** For each server, what was last reported of it. */
  readonly #reported = new Map<string, string>();
  readonly #lastUpMs = new Map<string, number>();
  readonly #counts = new Map<object, { readonly count: number; readonly sinceMs: number }>();
  /** For each watched topic, the types that were last reported. */
  readonly #subscriberTypes = new Map<string, string | undefined>();
  #listed = "";
  #nextGlanceMs = 0;
  #nextSurveyMs = 0;

  constructor(node: RosNode, endpoints: Endpoints, emit: (event: RosEvent) => void) {
    this.#node = node;
    this.#endpoints = endpoints;
    this.#emit = emit;
  }

  /** Does whatever is due. */
  poll(): void {
    const nowMs = performance.now();
    if (nowMs < this.#nextGlanceMs) return;
    this.#nextGlanceMs = nowMs + GLANCE_PERIOD_MS;
    const isSurvey = nowMs >= this.#nextSurveyMs;
    if (isSurvey) {
      if (nowMs - this.#startedMs > SURVEY.settledAfterMs) this.#nextSurveyMs = nowMs + SURVEY.settledPeriodMs;
      this.#listActions();
      this.#listSubscribers();
    }
    const { watches, actionClients, serviceClients, subscriptions } = this.#endpoints;
    for (const [server, watch] of watches) {
      const count = watch.countInstances();
      const isUp = this.#isReportedUp(server);
      const isInDoubt = isUp !== count > 0 || (isSurvey && actionClients.has(server));
      if (this.#isChanging(watch, count, nowMs) || isInDoubt) this.checkAction(server);
    }
    for (const [server, client] of serviceClients) {
      if (isSurvey || !this.#isReportedUp(server)) this.#report(server, client.isUp(), []);
    }
    for (const subscription of subscriptions.values()) {
      if (this.#isChanging(subscription, subscription.countPublishers(), nowMs) || isSurvey)
        subscription.matchPublishers();
    }
  }

  watchSubscribers(topic: string): void {
    this.#subscriberTypes.set(topic, undefined);
  }

  /** Call it before each tick, so that even the first knows the subscribers of a topic that has just been watched. */
  answerNewWatches(): void {
    for (const reported of this.#subscriberTypes.values()) if (reported === undefined) this.#listSubscribers();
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
    const wasUpMs = Math.max(this.#lastUpMs.get(server) ?? -Infinity, this.#counts.get(watch)?.sinceMs ?? -Infinity);
    const mayBeFlicker = instances.length > 0 && this.#isReportedUp(server) && performance.now() - wasUpMs < FLICKER_MS;
    if (up || !mayBeFlicker) this.#report(server, up, instances);
  }

  #isChanging(endpoint: object, count: number, nowMs: number): boolean {
    if (this.#counts.get(endpoint)?.count !== count) this.#counts.set(endpoint, { count, sinceMs: nowMs });
    return nowMs - (this.#counts.get(endpoint)?.sinceMs ?? nowMs) < CHANGING_MS;
  }

  #isReportedUp(server: string): boolean {
    return this.#reported.get(server)?.startsWith("up") ?? false;
  }

  #report(server: string, up: boolean, instances: readonly string[]): void {
    const state = (up ? "up" : "") + instances.join();
    if (state === (this.#reported.get(server) ?? "")) return;
    this.#reported.set(server, state);
    this.#emit({ kind: "server", server, up, instances });
  }

  #listSubscribers(): void {
    for (const [topic, reported] of this.#subscriberTypes) {
      const subscribers = this.#node.addon.getSubscriptionsInfoByTopic(this.#node.handle, topic, false);
      const types = [...new Set(subscribers.map(({ topic_type }) => topic_type))].sort();
      if (types.join() === reported) continue;
      this.#subscriberTypes.set(topic, types.join());
      this.#emit({ kind: "subscribers", topic, types });
    }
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
