import { z } from "zod";
import { EMPTY_PATH, pathPort } from "../../geometry/path.js";
import type { PoseStamped } from "../../geometry/pose.js";
import { posePort, posesPort, toPoseStamped } from "../../geometry/pose-port.js";
import type { LeafHost } from "../../nodes/host.js";
import type { Message } from "../../ros/message.js";
import { COMPUTE_PATH_THROUGH_POSES, COMPUTE_PATH_TO_POSE } from "../interfaces.js";
import { poseList } from "../releases.js";
import { pluginPort } from "./common-ports.js";
import { defineNav2Action } from "./nav2-action.js";

const plannerPorts = {
  start: posePort.optional().describe("Where to plan from, if not from the robot"),
  planner_id: pluginPort("planner"),
};
const path = pathPort.describe("The plan, or an empty path after a failure or a halt");

export const ComputePathToPose = defineNav2Action({
  id: "ComputePathToPose",
  description: "Asks Nav2's planner for a path to a pose.",
  type: COMPUTE_PATH_TO_POSE,
  server: "compute_path_to_pose",
  inputs: {
    goal: posePort.describe("Where to plan to"),
    ...plannerPorts,
    use_start: z.boolean().optional().describe("False ignores start"),
    viapoints: posesPort.optional().describe("Poses to pass on the way (after Kilted)"),
  },
  outputs: { path },
  toGoal: ({ goal, start, use_start = true, planner_id, viapoints }, host) => ({
    goal: toPoseStamped(goal, host.robot.globalFrame),
    ...startingAt(use_start ? start : undefined, host),
    planner_id,
    viapoints: viapoints && stamped(viapoints, host),
  }),
  onEnd: (result) => ({ path: result?.path ?? EMPTY_PATH }),
});

export const ComputePathThroughPoses = defineNav2Action({
  id: "ComputePathThroughPoses",
  description: "Asks Nav2's planner for a path through a list of poses.",
  type: COMPUTE_PATH_THROUGH_POSES,
  server: "compute_path_through_poses",
  inputs: { goals: posesPort.describe("The poses to plan through"), ...plannerPorts },
  outputs: { path, last_reached_index: z.int().describe("The last pose that the plan reaches (after Kilted)") },
  toGoal: ({ goals, start, planner_id }, host) => ({
    goals: poseList(host, COMPUTE_PATH_THROUGH_POSES, "goals", stamped(goals, host)),
    ...startingAt(start, host),
    planner_id,
  }),
  onEnd: (result) => ({ path: result?.path ?? EMPTY_PATH, last_reached_index: result?.last_reached_index }),
});

function startingAt(start: PoseStamped | undefined, host: LeafHost): Message {
  return { start: start && toPoseStamped(start, host.robot.globalFrame), use_start: start !== undefined };
}

function stamped(poses: readonly PoseStamped[], host: LeafHost): PoseStamped[] {
  return poses.map((pose) => toPoseStamped(pose, host.robot.globalFrame));
}
