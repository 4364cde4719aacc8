import type { z } from "zod";
import type { Message } from "../ros/message.js";
import { toStamp } from "../ros/time.js";
import { checkSpec, type SpecRules } from "./check-spec.js";
import { defineHostedLeaf, type LeafBasics, type LeafDefinition } from "./define-leaf.js";
import type { Shape } from "./leaf.js";
import { type Compose, parseOutgoing, withNamePort } from "./ros-leaf.js";
import { TOPIC_NAME } from "./topic-leaf.js";

export interface PublishLeafSpec<Inputs extends Shape, Data> extends Omit<LeafBasics<Inputs, never>, "outputs"> {
  /** A ROS message type. The schema gives TypeScript its type, and checks what is sent. */
  readonly message: { readonly type: string; readonly schema?: z.ZodType<unknown, Data> };
  /** The port `topic_name` overrides it. */
  readonly topic: string;
  /** Keep the last message for subscribers that come later. */
  readonly latched?: boolean;
  readonly toMessage: Compose<Inputs, Data>;
}

const RULES: SpecRules = { message: "type", topic: "text", latched: "flag?", toMessage: "function" };

/** Defines a leaf that publishes one message and succeeds. */
export function definePublishLeaf<Inputs extends Shape = Record<never, never>, Data = Message>(
  spec: PublishLeafSpec<Inputs, Data>,
): LeafDefinition {
  checkSpec(spec, RULES);
  const { type, schema } = spec.message;
  return defineHostedLeaf({
    ...spec,
    inputs: withNamePort(spec.inputs, "topic_name", TOPIC_NAME, spec.topic),
    create(leaf) {
      leaf.publisher(type, leaf.literal("topic_name") ?? spec.topic, spec.latched);
      return () => {
        const inputs = leaf.read();
        const publish = leaf.publisher(type, inputs.topic_name, spec.latched);
        publish(parseOutgoing(schema, spec.toMessage(inputs, toStamp(leaf.nowS), leaf.robot), "message"));
        return "SUCCESS";
      };
    },
  });
}
