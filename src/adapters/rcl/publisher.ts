import type { Message, MessageSchema } from "../../ros/message.js";
import { writeCdr } from "./cdr-writer.js";
import type { Handle, Qos } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { splitType } from "./struct.js";

export class Publisher {
  /** As it was asked for, before `qos_overrides`. */
  readonly qos: Qos;
  readonly #node: RosNode;
  readonly #handle: Handle;
  readonly #schema: MessageSchema;

  constructor(node: RosNode, topic: string, type: string, qos: Qos) {
    const offered = node.qosOverrides.apply("publisher", topic, qos);
    this.qos = qos;
    this.#node = node;
    this.#handle = node.addon.createPublisher(node.handle, ...splitType(type), node.unresolve(topic), offered);
    this.#schema = node.struct(type).schema;
  }

  publish(message: Message): void {
    this.#node.addon.publishRawMessage(this.#handle, writeCdr(this.#schema, message));
  }

  hasSubscribers(): boolean {
    return this.#node.addon.getSubscriptionCount(this.#handle) > 0;
  }

  close(): void {
    this.#handle.release();
  }
}
