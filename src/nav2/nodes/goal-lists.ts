import { distance, type PoseStamped, posePort, posesPort, toPoseMessage, toStamp, z } from "../../node-api.js";
import { WAYPOINT_STATUS } from "../releases.js";
import { framePorts, posesOutput } from "./common-ports.js";
import { allStamped, robotIn } from "./frames.js";
import { defineInstantLeaf, isFalse } from "./instant-leaf.js";

interface WaypointStatus {
  readonly waypoint_status?: number;
  readonly waypoint_pose?: PoseStamped;
}

export const goalListPorts = {
  inputs: {
    input_goals: posesPort.describe("The goals so far"),
    input_waypoint_statuses: z.unknown().optional().describe("The status of each goal (from Kilted on)"),
  },
  outputs: {
    output_goals: posesOutput.describe("The goals that are left"),
    output_waypoint_statuses: z.unknown().describe("The statuses, with the dropped goals marked"),
  },
};

const point = z.object({ x: z.number().default(0), y: z.number().default(0) });
const routePort = z.object({
  header: z.custom<PoseStamped["header"]>().optional(),
  nodes: z.array(z.object({ position: point })),
});

export const goalListNodes = [
  defineInstantLeaf({
    id: "RemovePassedGoals",
    description: "Drops the leading goals that the robot has reached, but never the last.",
    inputs: {
      ...goalListPorts.inputs,
      radius: z.number().default(0.5).describe("Metres within which a goal has been reached"),
      global_frame: framePorts.global_frame.describe("Unused, as in Nav2: the first goal's frame counts"),
      robot_base_frame: framePorts.robot_base_frame,
    },
    outputs: goalListPorts.outputs,
    setup: (leaf) => leaf.tf(),
    run({ input_goals, input_waypoint_statuses, radius, robot_base_frame }, leaf, tf) {
      const goals = allStamped(input_goals, leaf);
      const robot = goals[0] && robotIn(tf, leaf, goals[0].header.frame_id, robot_base_frame);
      if (robot && "code" in robot) return robot;
      // With every goal in reach this is -1, which keeps the last.
      const next = goals.findIndex(({ pose }) => robot && distance(pose.position, robot.position) > radius);
      const output_waypoint_statuses = marked(input_waypoint_statuses, goals.slice(0, next), "completed");
      leaf.write({ output_goals: goals.slice(next), output_waypoint_statuses });
      return "SUCCESS";
    },
  }),
  defineInstantLeaf({
    id: "AppendGoalPoseToGoals",
    description: "Adds a goal at the end of a list.",
    inputs: {
      input_goals: posesPort.optional().describe("The goals so far"),
      goal_pose: posePort.describe("The goal to add"),
    },
    outputs: { output_goals: posesOutput.describe("The longer list") },
    run({ input_goals = [], goal_pose }, leaf) {
      leaf.write({ output_goals: allStamped([...input_goals, goal_pose], leaf) });
      return "SUCCESS";
    },
  }),
  defineInstantLeaf({
    id: "GetNextFewGoals",
    description: "Gives the first goals of a list, and fails if it is empty.",
    inputs: {
      input_goals: posesPort.optional().describe("The whole list"),
      num_goals: z.int().min(0).describe("How many at most"),
    },
    outputs: { output_goals: posesOutput.describe("The first goals") },
    run({ input_goals = [], num_goals }, leaf) {
      if (input_goals.length === 0) return isFalse("There are no goals.");
      leaf.write({ output_goals: allStamped(input_goals.slice(0, num_goals), leaf) });
      return "SUCCESS";
    },
  }),
  defineInstantLeaf({
    id: "ExtractRouteNodesAsGoals",
    description: "Gives a goal for each node of a route, and fails if it has none.",
    inputs: { route: routePort.optional().describe("What ComputeRoute wrote") },
    outputs: { goals: posesOutput.describe("The goals, which all face along x") },
    run({ route }, leaf) {
      if (!route?.nodes.length) return isFalse("The route has no nodes.");
      const header = { stamp: toStamp(0), frame_id: "", ...route.header };
      const goals = route.nodes.map(({ position }) => ({ header, pose: toPoseMessage({ ...position, yawRad: 0 }) }));
      leaf.write({ goals: allStamped(goals, leaf) });
      return "SUCCESS";
    },
  }),
];

/** The statuses, in which the first pending visit of each of the goals has a new one. Undefined if there are none. */
export function marked(given: unknown, goals: readonly PoseStamped[], status: keyof typeof WAYPOINT_STATUS): unknown {
  if (!Array.isArray(given)) return undefined;
  const statuses: WaypointStatus[] = [...given];
  for (const { pose } of goals) {
    const index = statuses.findIndex(
      ({ waypoint_status = WAYPOINT_STATUS.pending, waypoint_pose }) =>
        waypoint_status === WAYPOINT_STATUS.pending &&
        waypoint_pose &&
        distance(waypoint_pose.pose.position, pose.position) === 0,
    );
    if (index >= 0) statuses[index] = { ...statuses[index], waypoint_status: WAYPOINT_STATUS[status] };
  }
  return statuses;
}
