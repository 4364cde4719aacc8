import type { Message } from "../../ros/message.js";
import { RecentMap } from "../../ros/recent-map.js";
import { type Profile, profileOf, QUEUE_DEPTH, qos } from "./qos.js";
import type { Handle, MessageInfo, PublisherInfo, Qos } from "./rclnodejs.js";
import { drain, type RosNode } from "./ros-node.js";
import { splitType } from "./struct.js";

export type Publish = (message: Message) => void;

export function createPublisher(node: RosNode, topic: string, type: string, profile: Qos): Publish {
  const handle = node.addon.createPublisher(node.handle, ...splitType(type), node.unresolve(topic), profile);
  const struct = node.struct(type);
  return (message) => node.addon.publish(handle, struct.pack(message));
}

/**
 * One topic, heard through a reader for each profile that it needs, since no single profile gets everything from
 * every publisher. A message that reaches several readers is delivered once.
 */
export class Subscription<Shape = Message> {
  readonly #node: RosNode;
  readonly #topic: string;
  readonly #type: string;
  readonly #onMessage: (message: Shape) => void;
  readonly #readers = new Map<Profile, Handle>();
  /** How far each publisher has been heard. */
  readonly #positions = new RecentMap<string, bigint>();
  #delivery: "every" | "latest" = "latest";
  #matching = false;

  constructor(node: RosNode, topic: string, type: string, onMessage: (message: Shape) => void) {
    this.#node = node;
    this.#topic = topic;
    this.#type = type;
    this.#onMessage = onMessage;
  }

  /** Widens what is heard. With `latest`, messages wait in the middleware, and cost nothing, until `deliverLatest`. */
  listen(profile: Profile | "match", delivery: "every" | "latest"): void {
    if (delivery === "every" && this.#delivery === "latest") {
      this.#delivery = delivery;
      const shallow = [...this.#readers];
      this.#readers.clear();
      for (const [kept, reader] of shallow) {
        this.#addReader(kept);
        reader.release();
      }
    }
    this.#matching ||= profile === "match";
    this.#addReader(profile === "match" ? "bestEffort" : profile);
  }

  /** Asks for more only once a publisher offers it: one that cannot meet a reader's profile warns its user. */
  matchPublishers(): void {
    if (this.#matching) for (const publisher of this.publishers()) this.#addReader(profileOf(publisher));
  }

  publishers(): readonly PublisherInfo[] {
    const { addon, handle } = this.#node;
    const [reader] = this.#readers.values();
    return reader ? addon.getPublishersInfoByTopic(handle, addon.getSubscriptionTopic(reader), false) : [];
  }

  deliverLatest(): void {
    if (this.#delivery !== "latest") return;
    let latest: { readonly message: Shape; readonly sentNs: bigint } | undefined;
    for (const reader of this.#readers.values()) {
      const info = this.#take(reader);
      if (!info || !this.#isNew(info) || (latest && latest.sentNs > info.source_timestamp)) continue;
      latest = { message: this.#unpack(), sentNs: info.source_timestamp };
    }
    if (latest) this.#onMessage(latest.message);
  }

  #addReader(profile: Profile): void {
    if (this.#readers.has(profile)) return;
    const node = this.#node;
    const options = { qos: qos(profile, this.#delivery === "every" ? QUEUE_DEPTH : 1) };
    const reader = node.addon.createSubscription(
      node.handle,
      ...splitType(this.#type),
      node.unresolve(this.#topic),
      options,
    );
    node.struct(this.#type);
    this.#readers.set(profile, reader);
    if (this.#delivery === "latest") return;
    node.wait("_subscriptions", reader, () =>
      drain(
        () => this.#take(reader),
        (info) => this.#isNew(info) && this.#onMessage(this.#unpack()),
      ),
    );
  }

  #take(reader: Handle): MessageInfo | undefined {
    return this.#node.addon.rclTakeWithInfo(reader, this.#node.struct(this.#type).memory);
  }

  #unpack(): Shape {
    return this.#node.struct<Shape>(this.#type).unpack();
  }

  #isNew({ publisher_gid, publication_sequence_number, source_timestamp }: MessageInfo): boolean {
    const publisher = publisher_gid.toString("hex");
    const position = publication_sequence_number > 0n ? publication_sequence_number : source_timestamp;
    if (this.#readers.size > 1 && position <= (this.#positions.get(publisher) ?? -1n)) return false;
    this.#positions.set(publisher, position);
    return true;
  }
}
