import { z } from "zod";
import { defineHostedLeaf, type LeafDefinition } from "../../nodes/define-leaf.js";
import type { Shape } from "../../nodes/leaf.js";
import { rerunEveryTick } from "./rerun-every-tick.js";

export const ControllerSelector = defineSelector("ControllerSelector", "controller");
export const PlannerSelector = defineSelector("PlannerSelector", "planner");

function defineSelector(id: string, plugin: string): LeafDefinition {
  const defaultTopic = `${plugin}_selector`;
  return rerunEveryTick(
    defineHostedLeaf<Shape, Shape>({
      id,
      description: `Gives the ${plugin} that was last named on a latched topic, or else the default.`,
      inputs: {
        [`default_${plugin}`]: z.string().optional().describe(`The ${plugin} until another is named`),
        topic_name: z.string().min(1).default(defaultTopic).describe("The topic's name"),
      },
      outputs: { [`selected_${plugin}`]: z.string().describe(`The ${plugin} to use`) },
      create(leaf) {
        const { host } = leaf;
        const open = (name: unknown): string =>
          host.open({
            kind: "subscription",
            type: "std_msgs/msg/String",
            name: String(name),
            qos: "latched",
            delivery: "latest",
          });
        open(leaf.literal("topic_name") ?? defaultTopic);
        return () => {
          const inputs = leaf.read();
          const topic = open(inputs.topic_name);
          const selected = host.latest(topic)?.message.data || inputs[`default_${plugin}`];
          if (!selected) {
            return { code: "NO_MESSAGE", message: `${topic} has named no ${plugin}. Add default_${plugin}="...".` };
          }
          leaf.write({ [`selected_${plugin}`]: selected });
          return "SUCCESS";
        };
      },
    }),
  );
}
