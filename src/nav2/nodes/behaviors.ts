import { toStamp, z } from "../../node-api.js";
import { BASE, SPIN } from "../interfaces.js";
import { defineCancel, defineNav2Action } from "./nav2-action.js";

const spin = { type: SPIN, server: "spin", timeoutCode: 701, resource: BASE };
const backUp = { type: "nav2_msgs/action/BackUp", server: "backup", timeoutCode: 711, resource: BASE };
const drive = { type: "nav2_msgs/action/DriveOnHeading", server: "drive_on_heading", timeoutCode: 721, resource: BASE };
const teleop = { type: "nav2_msgs/action/AssistedTeleop", server: "assisted_teleop", timeoutCode: 731, resource: BASE };
const wait = { type: "nav2_msgs/action/Wait", server: "wait", timeoutCode: 741 };

const time_allowance = z.number().default(10).describe("Seconds before the server gives up");
const speed = z.number().default(0.025).describe("Metres a second");
const motionPorts = {
  time_allowance,
  disable_collision_checks: z.boolean().optional().describe("Move even if something is in the way (from Kilted on)"),
};

// The three relative motions are not repeatable: how far the robot went while it was being stopped is not known.
export const behaviorNodes = [
  defineNav2Action({
    id: "Spin",
    description: "Turns the robot on the spot.",
    action: spin,
    repeatable: false,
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
  }),
  defineNav2Action({
    id: "BackUp",
    description: "Reverses the robot in a straight line.",
    action: backUp,
    repeatable: false,
    inputs: {
      backup_dist: z.number().default(0.15).describe("Metres to reverse"),
      backup_speed: speed,
      ...motionPorts,
    },
    toGoal: ({ backup_dist, backup_speed, time_allowance, disable_collision_checks }) => ({
      target: { x: backup_dist },
      speed: backup_speed,
      time_allowance: toStamp(time_allowance),
      disable_collision_checks,
    }),
    isRecovery: () => true,
  }),
  defineNav2Action({
    id: "DriveOnHeading",
    description: "Drives the robot straight ahead.",
    action: drive,
    repeatable: false,
    inputs: { dist_to_travel: z.number().default(0.15).describe("Metres to drive"), speed, ...motionPorts },
    toGoal: ({ dist_to_travel, speed, time_allowance, disable_collision_checks }) => ({
      target: { x: dist_to_travel },
      speed,
      time_allowance: toStamp(time_allowance),
      disable_collision_checks,
    }),
  }),
  defineNav2Action({
    id: "AssistedTeleop",
    description: "Lets a person drive, while Nav2 keeps the robot clear of obstacles.",
    action: teleop,
    inputs: {
      time_allowance,
      is_recovery: z
        .boolean()
        .default(false)
        .describe("Whether it counts as a recovery. If not, an abort is a success"),
    },
    toGoal: ({ time_allowance }) => ({ time_allowance: toStamp(time_allowance) }),
    isRecovery: ({ is_recovery }) => is_recovery,
    succeedsOnAbort: ({ is_recovery }) => !is_recovery,
  }),
  defineNav2Action({
    id: "Wait",
    description: "Waits on Nav2's behavior server, as a recovery. Sleep needs no server.",
    action: wait,
    inputs: { wait_duration: z.number().default(1).describe("Seconds to wait") },
    toGoal: ({ wait_duration }) => ({ time: toStamp(Math.abs(wait_duration)) }),
    isRecovery: () => true,
  }),
  defineCancel("CancelSpin", spin),
  defineCancel("CancelBackUp", backUp),
  defineCancel("CancelDriveOnHeading", drive),
  defineCancel("CancelAssistedTeleop", teleop),
  defineCancel("CancelWait", wait),
];
