import { z } from "zod";
import type { Message } from "../../ros/message.js";
import { type Stamp, toSeconds, toStamp } from "../../ros/time.js";
import { didYouMean } from "../../xml/did-you-mean.js";
import { parseJsonObject, STRING } from "../json-topic.js";
import { LoadError } from "../load-error.js";
import type { Core, Part } from "../part.js";

const runRequest = z.strictObject({
  v: z.literal(1).optional(),
  id: z.union([z.string(), z.number()], "expected a text or a number").optional(),
  tree: z.string().optional(),
  values: z
    .custom<object>(
      (values) => typeof values === "object" && values !== null && !Array.isArray(values),
      "expected an object",
    )
    .optional(),
});

/** After a slip in a key's name, the tree would act on that key's old value. */
export function warnOfSlips(core: Core, keys: readonly string[]): void {
  const { reads } = core.runs.tree;
  for (const key of keys) {
    const hint = !reads.has(key) && didYouMean(key, reads);
    if (hint) core.log("warn", `The tree never reads the key "${key}": ${hint}`);
  }
}

/** `~/goal_pose`, `~/run` and `~/set_blackboard`. A message that is refused changes nothing. */
export function inputTopics(core: Core): Part {
  const { link, runs } = core;

  /** `take` gives its reason if it refuses the message. */
  function subscribe(name: string, type: string, take: (message: Message) => string | undefined): void {
    const topic = link.open({ kind: "subscription", type, name, qos: "reliable", delivery: "every" });
    link.listen(topic, (message) => {
      const refusal = core.isExiting ? "the node is shutting down" : take(message);
      if (refusal !== undefined) core.log("warn", `Ignored a message on ${topic}: ${refusal}`);
    });
  }

  subscribe("~/goal_pose", "geometry_msgs/msg/PoseStamped", (pose) => {
    if (!runs.main.reads.has("goal")) return `the tree ${runs.main.treeId} never reads the key "goal"`;
    // A stamp fixes the place of a goal that is given in a moving frame.
    const header = pose.header as { stamp: Stamp };
    const goal = toSeconds(header.stamp) > 0 ? pose : { ...pose, header: { ...header, stamp: toStamp(link.nowS) } };
    runs.start({ values: [["goal", goal]] });
    return undefined;
  });

  subscribe("~/run", STRING, (message) => {
    const json = parseJsonObject(message);
    const { data, error } = runRequest.safeParse(json);
    if (data === undefined) {
      const problem =
        typeof json === "string"
          ? json
          : z
              .prettifyError(error)
              .replace(/✖ |\n\s*/g, " ")
              .trim();
      return `${problem}. Send {"id": "a", "tree": "Main", "values": {"goal": "1;2"}}; each field is optional.`;
    }
    try {
      const tree = data.tree ? runs.main.sibling(data.tree) : undefined;
      runs.start({ id: data.id, tree, values: Object.entries(data.values ?? {}) });
      warnOfSlips(core, Object.keys(data.values ?? {}));
      return undefined;
    } catch (thrown) {
      if (thrown instanceof LoadError) return thrown.message;
      throw thrown;
    }
  });

  subscribe("~/set_blackboard", STRING, (message) => {
    const values = parseJsonObject(message);
    if (typeof values === "string") return `${values}. Send an object such as {"speed": 0.2}.`;
    runs.write(Object.entries(values));
    warnOfSlips(core, Object.keys(values));
    return undefined;
  });

  return {};
}
