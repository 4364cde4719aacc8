import type { PoseStamped } from "../geometry/pose.js";
import type { ActionType } from "../nodes/action-leaf.js";
import type { LeafHost } from "../nodes/host.js";

/** The resource that everything which drives the robot holds. */
export const BASE = "base";

export const NAVIGATE_TO_POSE = "nav2_msgs/action/NavigateToPose";
export const NAVIGATE_THROUGH_POSES = "nav2_msgs/action/NavigateThroughPoses";
export const COMPUTE_PATH_TO_POSE = "nav2_msgs/action/ComputePathToPose";
export const COMPUTE_PATH_THROUGH_POSES = "nav2_msgs/action/ComputePathThroughPoses";
export const FOLLOW_PATH = "nav2_msgs/action/FollowPath";
export const IS_PATH_VALID = "nav2_msgs/srv/IsPathValid";

/** Nav2 sends these codes with no text. A navigator passes on those of its planner and controller. */
export const NAV2_ERRORS: NonNullable<ActionType["errorNames"]> = {
  ...numbered(100, [
    "the controller failed",
    "no such controller",
    "the controller has no transform",
    "the path is invalid",
    "the controller ran out of patience",
    "the robot is making no progress",
    "no valid control",
    "the controller timed out",
  ]),
  ...plannerErrors(200),
  ...plannerErrors(300),
  309: "no via points",
  ...numbered(700, ["the spin failed", "the spin timed out", "no transform", "collision ahead"]),
  ...numbered(710, ["backing up failed", "backing up timed out", "no transform", "invalid input", "collision ahead"]),
  ...numbered(720, ["the drive failed", "the drive timed out", "no transform", "collision ahead", "invalid input"]),
};

function plannerErrors(first: number): Record<number, string> {
  return numbered(first, [
    "the planner failed",
    "no such planner",
    "the planner has no transform",
    "the start is outside the map",
    "the goal is outside the map",
    "the start is occupied",
    "the goal is occupied",
    "the planner timed out",
    "there is no path",
  ]);
}

function numbered(first: number, names: readonly string[]): Record<number, string> {
  return Object.fromEntries(names.map((name, index) => [first + index, name]));
}

/** A list of poses as the installed Nav2 wants it in a goal's field: an array, or from Kilted on `nav_msgs/Goals`. */
export function poseList(host: LeafHost, action: string, field: string, poses: readonly PoseStamped[]): unknown {
  const schema = host.describe(`${action}_Goal`)?.fields[field];
  return schema === undefined || schema.array ? poses : { header: poses[0]?.header, goals: poses };
}
