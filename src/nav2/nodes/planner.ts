import {
  EMPTY_PATH,
  type Message,
  pathPort,
  posePort,
  posesPort,
  type Stamp,
  toSeconds,
  toStamp,
  z,
} from "../../node-api.js";
import { COMPUTE_PATH_THROUGH_POSES, COMPUTE_PATH_TO_POSE } from "../interfaces.js";
import { poseList } from "../releases.js";
import { pluginPort } from "./common-ports.js";
import { allStamped, stamped } from "./frames.js";
import { defineNav2Action } from "./nav2-action.js";

const plannerPorts = {
  start: posePort.optional().describe("Where to plan from, if not from the robot"),
  planner_id: pluginPort("planner"),
};
const path = pathPort.describe("The plan, or an empty path after a failure or a halt");

export const plannerNodes = [
  defineNav2Action({
    id: "ComputePathToPose",
    description: "Asks Nav2's planner for a path to a pose.",
    action: { type: COMPUTE_PATH_TO_POSE, server: "compute_path_to_pose", timeoutCode: 207 },
    inputs: {
      goal: posePort.describe("Where to plan to"),
      ...plannerPorts,
      use_start: z.boolean().optional().describe("False ignores start"),
      viapoints: posesPort.optional().describe("Poses to pass on the way (from Lyrical on)"),
    },
    outputs: { path },
    toGoal: ({ goal, start, use_start = true, planner_id, viapoints }, leaf) => ({
      goal: stamped(goal, leaf),
      ...startingAt(stamped(use_start ? start : undefined, leaf)),
      planner_id,
      viapoints: viapoints && allStamped(viapoints, leaf),
    }),
    onEnd: (result) => ({ path: result?.path ?? EMPTY_PATH }),
  }),
  defineNav2Action({
    id: "ComputePathThroughPoses",
    description: "Asks Nav2's planner for a path through a list of poses.",
    action: { type: COMPUTE_PATH_THROUGH_POSES, server: "compute_path_through_poses", timeoutCode: 307 },
    inputs: { goals: posesPort.describe("The poses to plan through"), ...plannerPorts },
    outputs: {
      path,
      last_reached_index: z.int().describe("The last pose that the plan reaches, or -1 (from Lyrical on)"),
    },
    toGoal: ({ goals, start, planner_id }, leaf) => ({
      goals: poseList(leaf, COMPUTE_PATH_THROUGH_POSES, "goals", allStamped(goals, leaf)),
      ...startingAt(stamped(start, leaf)),
      planner_id,
    }),
    onEnd: (result) => ({
      path: result?.path ?? EMPTY_PATH,
      last_reached_index: result ? result.last_reached_index : -1,
    }),
  }),
  defineNav2Action({
    id: "SmoothPath",
    description: "Has Nav2's smoother smooth a path.",
    action: { type: "nav2_msgs/action/SmoothPath", server: "smooth_path", timeoutCode: 502 },
    inputs: {
      unsmoothed_path: pathPort.describe("The path to smooth"),
      smoother_id: pluginPort("smoother"),
      max_smoothing_duration: z.number().default(3).describe("Seconds that the smoother may take"),
      check_for_collisions: z.boolean().default(false).describe("Fail if the smoothed path collides"),
    },
    outputs: {
      smoothed_path: pathPort.describe("The smoothed path. A failure leaves it as it was"),
      smoothing_duration: z.number().describe("Seconds that it took"),
      was_completed: z.boolean().describe("False if the smoother ran out of time"),
    },
    toGoal: ({ unsmoothed_path, smoother_id, max_smoothing_duration, check_for_collisions }) => ({
      path: unsmoothed_path,
      smoother_id,
      max_smoothing_duration: toStamp(max_smoothing_duration),
      check_for_collisions,
    }),
    onEnd: ({ path, smoothing_duration: took, was_completed } = {}) => ({
      smoothed_path: path,
      smoothing_duration: took && toSeconds(took as Stamp),
      was_completed,
    }),
  }),
];

function startingAt(start: Message | undefined): Message {
  return { start, use_start: start !== undefined };
}
