import { isSameData, type Path, pathPort, z } from "../../node-api.js";
import { BASE, FOLLOW_PATH } from "../interfaces.js";
import { pluginPort } from "./common-ports.js";
import { defineInstantLeaf, isFalse } from "./instant-leaf.js";
import { defineCancel, defineNav2Action } from "./nav2-action.js";

const action = { type: FOLLOW_PATH, server: "follow_path", timeoutCode: 107, resource: BASE };

const ON_THE_PATH = { position_tracking_error: 0, heading_tracking_error: 0 };

export const controllerNodes = [
  defineNav2Action({
    id: "FollowPath",
    description: "Has Nav2's controller drive a path, and hands it each new path without stopping the robot.",
    action,
    inputs: {
      path: pathPort.describe("The path to drive"),
      controller_id: pluginPort("controller"),
      goal_checker_id: pluginPort("goal checker"),
      progress_checker_id: pluginPort("progress checker (from Jazzy on)"),
      path_handler_id: pluginPort("path handler (from Lyrical on)"),
    },
    outputs: { tracking_feedback: z.unknown().describe("How closely the robot follows (from Lyrical on)") },
    toGoal: ({ path, controller_id, goal_checker_id, progress_checker_id, path_handler_id }) => ({
      path,
      controller_id,
      goal_checker_id,
      progress_checker_id,
      path_handler_id,
    }),
    update(sent, wanted, hasSucceeded) {
      // A planner that fails or is halted writes an empty path, and the robot drives on along the old one.
      const goal = (wanted.path as Path).poses.length > 0 ? wanted : { ...wanted, path: sent.path };
      const isNew = hasSucceeded ? !isSameData(endOf(goal.path), endOf(sent.path)) : !isSameData(goal, sent);
      return isNew ? goal : undefined;
    },
    onFeedback: ({ tracking_feedback }) => ({ tracking_feedback }),
    onEnd: () => ({ tracking_feedback: ON_THE_PATH }),
  }),
  defineCancel("CancelControl", action),
  defineInstantLeaf({
    id: "IsWithinPathTrackingBounds",
    kind: "condition",
    description: "Succeeds while the robot keeps close to its path, and also while there is no feedback.",
    warning: "as in Nav2, it succeeds when there is no feedback, which controllers before Lyrical never send",
    inputs: {
      tracking_feedback: z
        .object({ position_tracking_error: z.number().default(0), heading_tracking_error: z.number().default(0) })
        .nullish()
        .describe("What FollowPath writes, from Lyrical on"),
      max_error_left: z.number().default(0.5).describe("Metres to the left of the path"),
      max_error_right: z.number().default(0.5).describe("Metres to the right"),
      max_error_heading: z.number().default(3.14).describe("Radians either way"),
    },
    run({ tracking_feedback, max_error_left, max_error_right, max_error_heading }) {
      const { position_tracking_error: leftM, heading_tracking_error: turnedRad } = tracking_feedback ?? ON_THE_PATH;
      const isWithin =
        Math.abs(leftM) <= Math.abs(leftM >= 0 ? max_error_left : max_error_right) &&
        Math.abs(turnedRad) <= Math.abs(max_error_heading);
      return isWithin
        ? "SUCCESS"
        : isFalse(`The robot is ${leftM.toFixed(2)} m and ${turnedRad.toFixed(2)} rad off its path.`);
    },
  }),
];

function endOf(path: unknown): unknown {
  return (path as Path).poses.at(-1)?.pose;
}
