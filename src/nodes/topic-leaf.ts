import type { z } from "zod";
import type { NodeModel } from "../engine/manifest.js";
import type { Message } from "../ros/message.js";
import { checkSpec, LEAF_RULES, type SpecRules } from "./check-spec.js";
import { type LeafBasics, type LeafDefinition, leafDefinition } from "./define-leaf.js";
import { holdWork } from "./guarded-work.js";
import type { SharedContext, SubscriptionOptions, TopicReader } from "./host.js";
import type { Ending, None, Shape, Steps, Values } from "./leaf.js";
import { tooOld } from "./message-age.js";
import { type NamePortSpec, namePort } from "./name-port.js";
import type { NodeContext } from "./node-context.js";
import { type Judgement, judgeAnswer, parseMessage, type Seconds, secondsFor } from "./ros-leaf.js";

/** What a condition on a topic and an event have in common. */
export interface ListeningSpec<Inputs extends Shape, Outputs extends Shape, Data, Memory extends object>
  extends LeafBasics<Inputs, Outputs, Memory>,
    NamePortSpec,
    Pick<SubscriptionOptions, "qos"> {
  /** A ROS message type. The schema gives TypeScript its type, and checks what is received. */
  readonly message: { readonly type: string; readonly schema?: z.ZodType<Data> };
  /** The port `topic_name` overrides it. It may be left out beside `namePort`. */
  readonly topic?: string;
  /** Seconds until a leaf that waits gives up. */
  readonly timeoutS?: Seconds<Inputs>;
  /** Called only for a message that counts. */
  onMessage?(message: Data, leaf: NodeContext<Inputs, Outputs, Memory>): Partial<Values<Outputs>>;
  /** Without it, any message succeeds. */
  succeedIf?(message: Data, inputs: Values<Inputs>): Judgement;
}

export const LISTENING_RULES: SpecRules = {
  ...LEAF_RULES,
  message: "type",
  topic: "text",
  namePort: "text?",
  qos: "qos?",
  timeoutS: "seconds?",
  onMessage: "function?",
  succeedIf: "function?",
};

export interface TopicLeafSpec<Inputs extends Shape, Outputs extends Shape, Data, Memory extends object = None>
  extends ListeningSpec<Inputs, Outputs, Data, Memory> {
  /** ROS seconds after which a message is `STALE`. `Infinity` suits a latched topic. */
  readonly maxAgeS: Seconds<Inputs>;
  /** Stay RUNNING until the leaf can succeed. */
  readonly wait?: boolean;
}

const FIRST_MESSAGE_S = 5;

/** A `SharedState`: the ROS time at which a key first named each topic. */
function firstNamedS(context: SharedContext): Map<string, number> {
  const namedS = new Map<string, number>();
  context.checkpoint(
    "named topics",
    () => [...namedS],
    (saved) => {
      for (const [topic, atS] of saved) namedS.set(topic, atS);
    },
  );
  return namedS;
}

/** Nothing but an event is Empty. The other `std_msgs` carry buttons and orders, where sensors have types of their own. */
function meantAsEvent(type: string): NodeModel["meantAsEvent"] {
  if (type === "std_msgs/msg/Empty") return "always";
  return type.startsWith("std_msgs/") ? "inLoop" : undefined;
}

/** Defines a condition on the newest message of a topic. Silence and old data always fail. */
export function defineTopicLeaf<
  Inputs extends Shape = None,
  Outputs extends Shape = None,
  Data = Message,
  Memory extends object = None,
>(spec: TopicLeafSpec<Inputs, Outputs, Data, Memory>): LeafDefinition {
  checkSpec(spec, { ...LISTENING_RULES, maxAgeS: "seconds", wait: "flag?" });
  const { type, schema } = spec.message;
  const name = namePort(spec, "topic", spec.topic);
  return leafDefinition({
    kind: spec.wait ? "action" : "condition",
    readsTopic: true,
    meantAsEvent: spec.wait && !spec.succeedIf ? meantAsEvent(type) : undefined,
    ...spec,
    ...name.ports,
    create(leaf) {
      const open = (topic: string): TopicReader => leaf.topic(type, topic, { qos: spec.qos });
      const fixedName = name.fixed(leaf);
      const fixed = fixedName === undefined ? undefined : open(fixedName);

      function look(inputs = leaf.read(), topic = fixed ?? open(name.of(inputs))): Ending {
        const { latest } = topic;
        leaf.wakeAt(Infinity);
        if (!latest)
          return { code: "NO_MESSAGE", message: `Nothing has been heard on ${topic.name}. Check its publisher.` };
        const ageS = leaf.monotonicS - latest.measuredS;
        const maxAgeS = secondsFor(spec.maxAgeS, inputs);
        if (!(ageS <= maxAgeS)) return tooOld("STALE", `The last message on ${topic.name}`, ageS, maxAgeS);
        if (maxAgeS < Infinity) leaf.wakeAt(leaf.elapsedS + maxAgeS - ageS);
        const data = parseMessage(schema, latest.message, "message");
        if (spec.onMessage) leaf.write(spec.onMessage(data, leaf));
        return judgeAnswer(topic.name, latest.message, spec.succeedIf ? (spec.succeedIf(data, inputs) ?? false) : true);
      }

      /** Silence says nothing of a topic that has only just been subscribed to. */
      function* lookOnceHeard(): Steps {
        for (; ; yield) {
          const inputs = leaf.read();
          const topic = open(name.of(inputs));
          const namedS = leaf.shared(firstNamedS);
          if (!namedS.has(topic.name)) namedS.set(topic.name, leaf.monotonicS);
          const waitedS = leaf.monotonicS - (namedS.get(topic.name) as number);
          const leftS = Math.min(secondsFor(spec.maxAgeS, inputs), FIRST_MESSAGE_S) - waitedS;
          if (topic.latest || leaf.isDue(leaf.elapsedS + leftS)) return look(inputs, topic);
        }
      }

      function* wait(): Steps {
        const inputs = leaf.read();
        const timeoutS = secondsFor(spec.timeoutS ?? Infinity, inputs);
        if (!fixed && !open(name.of(inputs)).latest) holdWork(leaf.treeNode.slot, "dormant");
        for (; ; yield) {
          const ending = look();
          if (ending === "SUCCESS") return ending;
          if (leaf.isDue(leaf.startedS + timeoutS))
            return { code: "TIMEOUT", message: `After ${timeoutS} s: ${ending.message}` };
        }
      }

      if (spec.wait) return wait;
      return fixed ? look : lookOnceHeard;
    },
  });
}
