import { type LeafDefinition, type NodeContext, type Shape, type TopicReader, z } from "../../node-api.js";
import { optionalText } from "./common-ports.js";
import { defineInstantLeaf } from "./instant-leaf.js";

export const selectorNodes = Object.entries({
  ControllerSelector: "controller",
  PlannerSelector: "planner",
  SmootherSelector: "smoother",
  GoalCheckerSelector: "goal_checker",
  ProgressCheckerSelector: "progress_checker",
  PathHandlerSelector: "path_handler",
}).map(([id, plugin]) => defineSelector(id, plugin));

function defineSelector(id: string, plugin: string): LeafDefinition {
  const [defaultTopic, words] = [`${plugin}_selector`, plugin.replace("_", " ")];
  return defineInstantLeaf({
    id,
    description: `Gives the ${words} that was last named on a latched topic, or else the default.`,
    inputs: {
      [`default_${plugin}`]: optionalText.describe(`The ${words} until another is named`),
      topic_name: z.string().min(1).default(defaultTopic).describe("The topic's name"),
    } as Shape,
    outputs: { [`selected_${plugin}`]: z.string().describe(`The ${words} to use`) } as Shape,
    setup(leaf) {
      const fixedName = leaf.literal("topic_name");
      return fixedName === undefined ? undefined : subscribe(leaf, fixedName);
    },
    run(inputs, leaf, fixed) {
      const { name, latest } = fixed ?? subscribe(leaf, inputs.topic_name);
      const selected = latest?.message.data || inputs[`default_${plugin}`];
      if (!selected)
        return { code: "NO_MESSAGE", message: `${name} has named no ${words}. Add default_${plugin}="...".` };
      leaf.write({ [`selected_${plugin}`]: selected });
      return "SUCCESS";
    },
  });
}

function subscribe(leaf: NodeContext, name: unknown): TopicReader {
  return leaf.topic("std_msgs/msg/String", String(name), { qos: "latched", wait: false });
}
