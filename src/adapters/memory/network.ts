import type { PacketRoute, Payload, PayloadOf, Peer } from "./packet.js";
import type { Scheduler } from "./scheduler.js";

const USUAL_DELAY_MS = 1;
const DISCOVERY_RETRY_MS = 1000;

type Publication = PayloadOf<"message" | "status">;
type Qos = "reliable" | "latched" | "match";

interface Topic {
  readonly subscribers: Map<Peer, Qos>;
  readonly latched: Map<Peer, Publication>;
}

/** Carries packets between nodes, through the link. */
export class Network {
  readonly #scheduler: Scheduler;
  readonly #link: PacketRoute | undefined;
  /** Every live node, with the servers it has announced. */
  readonly #peers = new Map<Peer, PayloadOf<"discovery">[]>();
  readonly #topics = new Map<string, Topic>();
  /** When the last packet in flight on each channel arrives. */
  readonly #lastArrivalMs = new Map<string, number>();

  constructor(scheduler: Scheduler, link: PacketRoute | undefined) {
    this.#scheduler = scheduler;
    this.#link = link;
  }

  join(peer: Peer): void {
    for (const [other, servers] of this.#peers) for (const server of servers) this.send(other, peer, server);
    this.#peers.set(peer, []);
  }

  /** The others learn of it `noticedAfterMs` later. What it has already sent still arrives. */
  leave(peer: Peer, noticedAfterMs: number): void {
    const servers = this.#peers.get(peer) ?? [];
    this.#peers.delete(peer);
    for (const { subscribers, latched } of this.#topics.values()) {
      subscribers.delete(peer);
      latched.delete(peer);
    }
    this.#scheduler.after(noticedAfterMs, () => {
      for (const server of servers) this.#broadcast(peer, { ...server, up: false });
    });
  }

  announce(peer: Peer, name: string, serves: "action" | "service"): void {
    const server = { kind: "discovery", name, serves, up: true } as const;
    this.#peers.get(peer)?.push(server);
    this.#broadcast(peer, server);
  }

  subscribe(peer: Peer, kind: Publication["kind"], name: string, qos: Qos): void {
    const { subscribers, latched } = this.#topic(kind, name);
    subscribers.set(peer, qos);
    if (qos === "reliable") return;
    for (const [publisher, last] of latched)
      this.send(publisher, peer, last.kind === "message" ? { ...last, stored: true } : last);
  }

  publish(from: Peer, publication: Publication, latch: boolean): void {
    const { subscribers, latched } = this.#topic(publication.kind, publication.name);
    if (latch) latched.set(from, publication);
    // DDS does not match a transient-local reader with a volatile writer.
    for (const [to, qos] of subscribers) if (latch || qos !== "latched") this.send(from, to, publication);
  }

  send(from: Peer, to: Peer, payload: Payload): void {
    const delayMs = this.#link?.({ ...payload, from: from.nodeName, to: to.nodeName }) ?? USUAL_DELAY_MS;
    if (delayMs === "drop") {
      if (payload.kind === "discovery") this.#retryDiscovery(from, to, payload);
      return;
    }
    const channel = `${from.instance} ${to.instance} ${payload.kind} ${payload.name}`;
    const arrivalMs = Math.max(this.#scheduler.nowMs + delayMs, this.#lastArrivalMs.get(channel) ?? 0);
    this.#lastArrivalMs.set(channel, arrivalMs);
    this.#scheduler.at(arrivalMs, () => {
      if (this.#lastArrivalMs.get(channel) === arrivalMs) this.#lastArrivalMs.delete(channel);
      if (this.#peers.has(to)) to.receive(payload, from);
    });
  }

  #retryDiscovery(from: Peer, to: Peer, payload: PayloadOf<"discovery">): void {
    this.#scheduler.after(DISCOVERY_RETRY_MS, () => {
      if (this.#peers.has(to) && this.#peers.has(from) === payload.up) this.send(from, to, payload);
    });
  }

  #broadcast(from: Peer, payload: Payload): void {
    for (const to of this.#peers.keys()) this.send(from, to, payload);
  }

  #topic(kind: Publication["kind"], name: string): Topic {
    const key = kind === "status" ? `${name}/_action/status` : name;
    const topic = this.#topics.get(key) ?? { subscribers: new Map(), latched: new Map() };
    this.#topics.set(key, topic);
    return topic;
  }
}
