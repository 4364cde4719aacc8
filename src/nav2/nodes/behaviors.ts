import { z } from "zod";
import { toStamp } from "../../ros/time.js";
import { BASE } from "../interfaces.js";
import { defineNav2Action } from "./nav2-action.js";

const motionPorts = {
  time_allowance: z.number().default(10).describe("Seconds before the server gives up"),
  disable_collision_checks: z.boolean().optional().describe("Move even if something is in the way (from Kilted on)"),
};

export const Spin = defineNav2Action({
  id: "Spin",
  description: "Turns the robot on the spot.",
  type: "nav2_msgs/action/Spin",
  server: "spin",
  resource: BASE,
  inputs: {
    spin_dist: z.number().default(1.57).describe("Radians to turn, to the left if positive"),
    ...motionPorts,
    is_recovery: z.boolean().default(true).describe("Whether it counts as a recovery"),
  },
  toGoal: ({ spin_dist, time_allowance, disable_collision_checks }) => ({
    target_yaw: spin_dist,
    time_allowance: toStamp(time_allowance),
    disable_collision_checks,
  }),
  isRecovery: ({ is_recovery }) => is_recovery,
});

export const BackUp = defineNav2Action({
  id: "BackUp",
  description: "Reverses the robot in a straight line.",
  type: "nav2_msgs/action/BackUp",
  server: "backup",
  resource: BASE,
  inputs: {
    backup_dist: z.number().default(0.15).describe("Metres to reverse"),
    backup_speed: z.number().default(0.025).describe("Metres a second"),
    ...motionPorts,
  },
  toGoal: ({ backup_dist, backup_speed, time_allowance, disable_collision_checks }) => ({
    target: { x: backup_dist },
    speed: backup_speed,
    time_allowance: toStamp(time_allowance),
    disable_collision_checks,
  }),
  isRecovery: () => true,
});

export const DriveOnHeading = defineNav2Action({
  id: "DriveOnHeading",
  description: "Drives the robot straight ahead.",
  type: "nav2_msgs/action/DriveOnHeading",
  server: "drive_on_heading",
  resource: BASE,
  inputs: {
    dist_to_travel: z.number().default(0.15).describe("Metres to drive"),
    speed: z.number().default(0.025).describe("Metres a second"),
    ...motionPorts,
  },
  toGoal: ({ dist_to_travel, speed, time_allowance, disable_collision_checks }) => ({
    target: { x: dist_to_travel },
    speed,
    time_allowance: toStamp(time_allowance),
    disable_collision_checks,
  }),
});

export const Wait = defineNav2Action({
  id: "Wait",
  description: "Waits on Nav2's behavior server, as a recovery. Sleep needs no server.",
  type: "nav2_msgs/action/Wait",
  server: "wait",
  inputs: { wait_duration: z.number().default(1).describe("Seconds to wait") },
  toGoal: ({ wait_duration }) => ({ time: toStamp(Math.abs(wait_duration)) }),
  isRecovery: () => true,
});
