import { z } from "zod";
import type { Message } from "../ros/message.js";
import type { Stamp } from "../ros/time.js";
import { checkSpec, type SpecRules } from "./check-spec.js";
import { defineHostedLeaf, type LeafBasics, type LeafDefinition } from "./define-leaf.js";
import type { Ending, Shape, Steps, Values } from "./leaf.js";
import { ageOf, tooOld } from "./message-age.js";
import { judgeAnswer, parseMessage, type Requirement, type Seconds, secondsFor, withNamePort } from "./ros-leaf.js";

export interface TopicLeafSpec<Inputs extends Shape, Outputs extends Shape, Data> extends LeafBasics<Inputs, Outputs> {
  /** A ROS message type. The schema gives TypeScript its type, and checks what is received. */
  readonly message: { readonly type: string; readonly schema?: z.ZodType<Data> };
  /** The port `topic_name` overrides it. */
  readonly topic: string;
  /** ROS seconds after which a message is `STALE`. `Infinity` suits a latched topic. */
  readonly maxAgeS: Seconds<Inputs>;
  /** Stay RUNNING until the leaf can succeed. */
  readonly wait?: boolean;
  /** ROS seconds until a leaf that waits gives up. */
  readonly timeoutS?: Seconds<Inputs>;
  /** Called only for a fresh message. */
  onMessage?(message: Data): Partial<Values<Outputs>>;
  /** Without it, any fresh message succeeds. */
  readonly succeedIf?: Requirement<Data, Inputs>;
}

const RULES: SpecRules = {
  message: "type",
  topic: "text",
  maxAgeS: "seconds",
  wait: "flag?",
  timeoutS: "seconds?",
  onMessage: "function?",
  succeedIf: "function?",
};

export const TOPIC_NAME = z.string().describe("The topic's name");

/** Defines a condition on the newest message of a topic. Silence and old data always fail. */
export function defineTopicLeaf<
  Inputs extends Shape = Record<never, never>,
  Outputs extends Shape = Record<never, never>,
  Data = Message,
>(spec: TopicLeafSpec<Inputs, Outputs, Data>): LeafDefinition {
  checkSpec(spec, RULES);
  const { type, schema } = spec.message;
  return defineHostedLeaf({
    ...spec,
    kind: spec.wait ? "action" : "condition",
    readsTopic: true,
    inputs: withNamePort(spec.inputs, "topic_name", TOPIC_NAME, spec.topic),
    create(leaf) {
      const fixedName = leaf.literal("topic_name");
      const fixed = fixedName === undefined ? undefined : leaf.topic(type, fixedName);

      function look(): Ending {
        const inputs = leaf.read();
        const { name, latest } = fixed ?? leaf.topic(type, inputs.topic_name);
        if (!latest) return { code: "NO_MESSAGE", message: `Nothing has been heard on ${name}. Check its publisher.` };
        const { header } = latest.message as { header?: { stamp?: Stamp } };
        const ageS = ageOf(header?.stamp, latest.receivedS, leaf.nowS);
        const maxAgeS = secondsFor(spec.maxAgeS, inputs);
        if (!(ageS <= maxAgeS)) return tooOld("STALE", `The last message on ${name}`, ageS, maxAgeS);
        const data = parseMessage(schema, latest.message, "message");
        if (spec.onMessage) leaf.write(spec.onMessage(data));
        return judgeAnswer(name, latest.message, spec.succeedIf ? (spec.succeedIf(data, inputs) ?? false) : true);
      }

      function* wait(): Steps {
        const timeoutS = secondsFor(spec.timeoutS ?? Infinity, leaf.read());
        for (const startS = leaf.nowS; ; yield) {
          const ending = look();
          if (ending === "SUCCESS") return ending;
          if (leaf.nowS - startS >= timeoutS)
            return { code: "TIMEOUT", message: `After ${timeoutS} s: ${ending.message}` };
        }
      }

      return spec.wait ? wait : look;
    },
  });
}
