import type { Message } from "../../ros/message.js";
import type { QosSettings } from "../../ros/qos.js";
import { readCdr } from "./cdr-reader.js";
import { DuplicateFilter } from "./duplicate-filter.js";
import { POLICIES, type Profile, profileOf, QUEUE_DEPTH, qos } from "./qos.js";
import type { Handle, MessageInfo, Qos } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { splitType } from "./struct.js";

/** `ageMs` is how long ago the message came, on the clock that `Sampled` was given. */
export type OnMessage = (message: Message, ageMs: number, isStored?: boolean) => void;

/** A topic whose messages wait in the middleware, and wake nothing, until they are asked for. */
export interface Sampled {
  /** Takes what has come since `sinceMs`, and keeps it without decoding it. */
  hold(nowMs: number, sinceMs: number): void;
  /** Decodes and delivers what is held. */
  deliver(nowMs: number): void;
}

/** `qos_overrides` apply to it. The reader lives as long as the node, or until it is released. */
export function createReader(node: RosNode, topic: string, type: string, asked: Qos): Handle {
  return openReader(node, topic, type, node.qosOverrides.apply("subscription", topic, asked));
}

function openReader(node: RosNode, topic: string, type: string, qos: Qos): Handle {
  const reader = node.addon.createSubscription(node.handle, ...splitType(type), node.unresolve(topic), { qos });
  node.struct(type);
  return reader;
}

/** A simulator's clock reads zero until it is heard, and what came before a jump back is of no known age. */
export function ageOf(heardMs: number, nowMs: number): number {
  return heardMs === 0 ? 0 : heardMs > nowMs ? Infinity : nowMs - heardMs;
}

/**
 * One topic, heard through a reader for each QoS that it needs, since no single one gets everything from
 * every publisher. A message that reaches several readers is delivered once.
 */
export class Subscription implements Sampled {
  readonly #node: RosNode;
  readonly #topic: string;
  readonly #type: string;
  readonly #onMessage: OnMessage;
  readonly #readers = new Map<
    string,
    { readonly handle: Handle; readonly profile: Profile; readonly settings: QosSettings }
  >();
  readonly #duplicates = new DuplicateFilter<Handle>();
  readonly #openedNs = BigInt(Date.now()) * 1_000_000n;
  #delivery: "every" | "latest" = "latest";
  /** The settings of each endpoint that asked to match its publishers. */
  readonly #matching = new Map<string, QosSettings>();
  #held: { readonly cdr: Buffer; readonly heardMs: number } | undefined;

  constructor(node: RosNode, topic: string, type: string, onMessage: OnMessage) {
    this.#node = node;
    this.#topic = topic;
    this.#type = type;
    this.#onMessage = onMessage;
  }

  /** Widens what is heard. With `latest`, the topic is sampled. */
  listen(profile: Profile | "match", delivery: "every" | "latest", settings: QosSettings = {}): void {
    if (delivery === "every" && this.#delivery === "latest") {
      this.#delivery = delivery;
      const shallow = [...this.#readers.values()];
      this.#readers.clear();
      for (const kept of shallow) {
        this.#addReader(kept.profile, kept.settings);
        kept.handle.release();
      }
    }
    if (profile === "match") this.#matching.set(JSON.stringify(settings), settings);
    this.#addReader(profile === "match" ? "bestEffort" : profile, settings);
  }

  /** Asks for more only once a publisher offers it: one that cannot meet a reader's profile warns its user. */
  matchPublishers(): void {
    const { addon, handle } = this.#node;
    for (const settings of this.#matching.values()) {
      for (const publisher of addon.getPublishersInfoByTopic(handle, this.#topic, false)) {
        this.#addReader(profileOf(publisher), settings);
      }
    }
  }

  /** Changes when a publisher comes or goes. It costs far less than `matchPublishers`. */
  countPublishers(): number {
    const [reader] = this.#readers.values();
    return reader && this.#matching.size > 0 ? this.#node.addon.getPublisherCount(reader.handle) : 0;
  }

  hold(nowMs: number, sinceMs: number): void {
    if (this.#delivery !== "latest") return;
    let sentNs = -1n;
    for (const { handle } of this.#readers.values()) {
      const info = this.#take(handle);
      if (!info || !this.#duplicates.isNew(handle, info) || info.source_timestamp < sentNs) continue;
      sentNs = info.source_timestamp;
      const waitedMs = info.received_timestamp > 0n ? Date.now() - Number(info.received_timestamp) / 1e6 : 0;
      const heardMs = Math.min(nowMs, Math.max(sinceMs, nowMs - waitedMs));
      this.#held = { cdr: this.#node.struct(this.#type).toCdr(), heardMs };
    }
  }

  deliver(nowMs: number): void {
    const held = this.#held;
    this.#held = undefined;
    if (held) this.#onMessage(readCdr(this.#node.struct(this.#type).schema, held.cdr), ageOf(held.heardMs, nowMs));
  }

  #addReader(profile: Profile, settings: QosSettings): void {
    const node = this.#node;
    const asked = node.qosOverrides.apply("subscription", this.#topic, qos(profile, QUEUE_DEPTH, settings));
    const { history, depth } = this.#delivery === "latest" ? qos(profile, 1) : asked;
    const key = `${asked.reliability} ${asked.durability}`;
    if (this.#readers.has(key)) return;
    const handle = openReader(node, this.#topic, this.#type, { ...asked, history, depth });
    this.#readers.set(key, { handle, profile, settings });
    if (this.#delivery === "latest") return;
    const isLatched = asked.durability === POLICIES.durability.transient_local;
    node.wait("_subscriptions", handle, () => {
      const info = this.#take(handle);
      if (!info) return false;
      if (!this.#duplicates.isNew(handle, info)) return true;
      this.#held = undefined;
      this.#onMessage(node.struct(this.#type).unpack(), 0, isLatched && info.source_timestamp < this.#openedNs);
      return true;
    });
  }

  #take(reader: Handle): MessageInfo | undefined {
    return this.#node.addon.rclTakeWithInfo(reader, this.#node.struct(this.#type).emptied());
  }
}
