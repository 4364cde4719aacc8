import { type LeafDefinition, type Message, posePort, z } from "../../node-api.js";
import { optionalText } from "./common-ports.js";
import { allStamped, stamped } from "./frames.js";
import { goalListPorts, marked } from "./goal-lists.js";
import { isFalse } from "./instant-leaf.js";
import { defineNav2Service } from "./nav2-service.js";

const UNKNOWN_COST = 255;

const plugins = optionalText.describe("The layers to clear, with ; between them (from Lyrical on)");
const reset_distance = z.number().default(1).describe("Metres across that square");

const getCosts = { type: "nav2_msgs/srv/GetCosts", server: "/global_costmap/get_cost_global_costmap" };
const costPorts = {
  cost_threshold: z.number().default(254).describe("The cost from which a pose is occupied"),
  use_footprint: z.boolean().default(true).describe("Test the whole footprint, and not only the centre"),
  consider_unknown_as_obstacle: z.boolean().default(false).describe("Unknown cells are occupied"),
};

export const costmapNodes = [
  defineNav2Service({
    id: "ClearEntireCostmap",
    description: "Has a costmap forget the obstacles that it has seen.",
    type: "nav2_msgs/srv/ClearEntireCostmap",
    isRecovery: true,
    inputs: { plugins },
    toRequest: ({ plugins }) => ({ plugins: layers(plugins) }),
  }),
  defineClearing("ClearCostmapAroundRobot", "inside a square around the robot"),
  defineClearing("ClearCostmapExceptRegion", "outside a square around the robot"),
  defineNav2Service({
    id: "ClearCostmapAroundPose",
    description: "Has a costmap forget the obstacles inside a square around a pose.",
    type: "nav2_msgs/srv/ClearCostmapAroundPose",
    isRecovery: true,
    inputs: { pose: posePort.describe("Its centre"), reset_distance, plugins },
    toRequest: ({ pose, reset_distance, plugins }, leaf) => ({
      pose: stamped(pose, leaf),
      reset_distance,
      plugins: layers(plugins),
    }),
  }),
  defineNav2Service({
    ...getCosts,
    id: "CheckPoseOccupancy",
    description: "Succeeds if a costmap says that a pose is occupied.",
    inputs: { pose: posePort.describe("The pose to test"), ...costPorts },
    toRequest: ({ pose, use_footprint }, leaf) => ({ poses: [stamped(pose, leaf)], use_footprint }),
    succeedIf: (response, inputs) =>
      response.success === false ? "the cost is not known" : isOccupied(response, 0, inputs) || "the pose is free",
  }),
  defineNav2Service({
    ...getCosts,
    id: "RemoveInCollisionGoals",
    description: "Drops the goals that a costmap says are occupied. It fails on an empty list.",
    inputs: { ...goalListPorts.inputs, ...costPorts },
    outputs: goalListPorts.outputs,
    onStart({ input_goals }, leaf) {
      if (input_goals.length > 0) return undefined;
      leaf.write({ output_goals: [] });
      return isFalse("There are no goals.");
    },
    toRequest: ({ input_goals, use_footprint }, leaf) => ({ poses: allStamped(input_goals, leaf), use_footprint }),
    onResponse(response, inputs, leaf) {
      const goals = allStamped(inputs.input_goals, leaf);
      const occupied = goals.filter((_, index) => response.success !== false && isOccupied(response, index, inputs));
      return {
        output_goals: goals.filter((goal) => !occupied.includes(goal)),
        output_waypoint_statuses: marked(inputs.input_waypoint_statuses, occupied, "skipped"),
      };
    },
  }),
];

function defineClearing(id: string, where: string): LeafDefinition {
  return defineNav2Service({
    id,
    description: `Has a costmap forget the obstacles ${where}.`,
    type: `nav2_msgs/srv/${id}`,
    isRecovery: true,
    inputs: { reset_distance, plugins },
    toRequest: ({ reset_distance, plugins }) => ({ reset_distance, plugins: layers(plugins) }),
  });
}

function layers(names: string | undefined): string[] | undefined {
  return names ? names.split(";") : undefined;
}

function isOccupied(
  { costs = [] }: Message,
  index: number,
  limits: { cost_threshold: number; consider_unknown_as_obstacle: boolean },
): boolean {
  const cost = (costs as ArrayLike<number>)[index] ?? 0;
  return cost >= limits.cost_threshold && (cost !== UNKNOWN_COST || limits.consider_unknown_as_obstacle);
}
