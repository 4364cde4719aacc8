import type { z } from "zod";
import type { Message } from "../ros/message.js";
import type { QosSettings } from "../ros/qos.js";
import { toStamp } from "../ros/time.js";
import { checkSpec, LEAF_RULES, type SpecRules } from "./check-spec.js";
import { type LeafBasics, type LeafDefinition, leafDefinition } from "./define-leaf.js";
import type { Ending, None, Shape, Values } from "./leaf.js";
import { type NamePortSpec, namePort } from "./name-port.js";
import type { NodeContext } from "./node-context.js";
import { type Compose, parseOutgoing } from "./ros-leaf.js";

export interface PublishLeafSpec<
  Inputs extends Shape,
  Data,
  Memory extends object = None,
  Leaf = NodeContext<Inputs, None, Memory>,
> extends Omit<LeafBasics<Inputs, never, Memory>, "outputs">,
    NamePortSpec {
  /** A ROS message type. The schema gives TypeScript its type, and checks what is sent. */
  readonly message: { readonly type: string; readonly schema?: z.ZodType<unknown, Data> };
  /** The port `topic_name` overrides it. It may be left out beside `namePort`. */
  readonly topic?: string;
  /** Keep the last message for subscribers that come later. */
  readonly latched?: boolean;
  readonly qos?: QosSettings;
  /** Called first. An ending that it gives is the leaf's, and nothing is sent. */
  onStart?(inputs: Values<Inputs>, leaf: Leaf): Ending | undefined;
  readonly toMessage: Compose<Inputs, Data, Leaf>;
}

const RULES: SpecRules = {
  ...LEAF_RULES,
  message: "type",
  topic: "text",
  namePort: "text?",
  latched: "flag?",
  qos: "qosSettings?",
  onStart: "function?",
  toMessage: "function",
};

/** Defines a leaf that publishes one message and succeeds. */
export function definePublishLeaf<Inputs extends Shape = None, Data = Message, Memory extends object = None>(
  spec: PublishLeafSpec<Inputs, Data, Memory>,
): LeafDefinition {
  checkSpec(spec, RULES);
  const { type, schema } = spec.message;
  const name = namePort(spec, "topic", spec.topic);
  return leafDefinition<Inputs, None, Memory>({
    ...spec,
    ...name.ports,
    create(leaf) {
      const fixedName = name.fixed(leaf) ?? spec.topic;
      if (fixedName !== undefined) leaf.publisher(type, fixedName, spec.latched, spec.qos);
      return () => {
        leaf.wakeAt(Infinity);
        const inputs = leaf.read();
        const early = spec.onStart?.(inputs, leaf);
        if (early) return early;
        const publish = leaf.publisher(type, name.of(inputs), spec.latched, spec.qos);
        publish(parseOutgoing(schema, spec.toMessage(inputs, toStamp(leaf.nowS), leaf.robot, leaf), "message"));
        return "SUCCESS";
      };
    },
  });
}
