import type { z } from "zod";
import type { Message } from "../ros/message.js";
import { type Stamp, toStamp } from "../ros/time.js";
import { defineLeaf, type LeafBasics, type LeafDefinition } from "./define-leaf.js";
import type { Shape, Values } from "./leaf.js";
import { parseMessage, withNamePort } from "./ros-leaf.js";
import { TOPIC_NAME } from "./topic-leaf.js";

export interface PublishLeafSpec<Inputs extends Shape, Data> extends Omit<LeafBasics<Inputs, never>, "outputs"> {
  /** A ROS message type. The schema gives TypeScript its type, and checks what is sent. */
  readonly message: { readonly type: string; readonly schema?: z.ZodType<unknown, Data> };
  /** The port `topic_name` overrides it. */
  readonly topic: string;
  /** Keep the last message for subscribers that come later. */
  readonly latched?: boolean;
  /** `now` is the ROS time, for a header. */
  toMessage(inputs: Values<Inputs>, now: Stamp): Data;
}

/** Defines a leaf that publishes one message and succeeds. */
export function definePublishLeaf<Inputs extends Shape = Record<never, never>, Data = Message>(
  spec: PublishLeafSpec<Inputs, Data>,
): LeafDefinition {
  const { type, schema } = spec.message;
  return defineLeaf({
    ...spec,
    inputs: withNamePort(spec.inputs, "topic_name", TOPIC_NAME, spec.topic),
    create(leaf) {
      leaf.publisher(type, leaf.literal("topic_name") ?? spec.topic, spec.latched);
      return () => {
        const inputs = leaf.read();
        const publish = leaf.publisher(type, inputs.topic_name, spec.latched);
        publish(parseMessage(schema, spec.toMessage(inputs, toStamp(leaf.nowS)), "message") as Message);
        return "SUCCESS";
      };
    },
  });
}
