import { z } from "zod";
import { type Path, pathPort } from "../../geometry/path.js";
import { defineHostedLeaf } from "../../nodes/define-leaf.js";
import { BASE, FOLLOW_PATH } from "../interfaces.js";
import { pluginPort, serverTimeoutPort } from "./common-ports.js";
import { defineNav2Action } from "./nav2-action.js";
import { rerunEveryTick } from "./rerun-every-tick.js";
import { sameMessage } from "./same-message.js";

const SERVER = "follow_path";

export const FollowPath = defineNav2Action({
  id: "FollowPath",
  description: "Has Nav2's controller drive a path, and hands it each new path without stopping the robot.",
  type: FOLLOW_PATH,
  server: SERVER,
  resource: BASE,
  inputs: {
    path: pathPort.describe("The path to drive"),
    controller_id: pluginPort("controller"),
    goal_checker_id: pluginPort("goal checker"),
    progress_checker_id: pluginPort("progress checker"),
    path_handler_id: pluginPort("path handler (after Kilted)"),
  },
  outputs: { tracking_feedback: z.unknown().describe("How closely the robot follows (after Kilted)") },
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
    const isNew = hasSucceeded ? !sameMessage(endOf(goal.path), endOf(sent.path)) : !sameMessage(goal, sent);
    return isNew ? goal : undefined;
  },
  onFeedback: ({ tracking_feedback }) => ({ tracking_feedback }),
});

function endOf(path: unknown): unknown {
  return (path as Path).poses.at(-1)?.pose;
}

export const CancelControl = rerunEveryTick(
  defineHostedLeaf({
    id: "CancelControl",
    description: "Cancels this node's goals on Nav2's controller, and never another client's.",
    inputs: {
      server_name: z.string().min(1).default(SERVER).describe("The action's name"),
      server_timeout: serverTimeoutPort.describe("Unused: the ledger sees the cancel through"),
    },
    create(leaf) {
      leaf.action(FOLLOW_PATH, leaf.literal("server_name") ?? SERVER);
      return () => {
        leaf.host.cancelGoals(leaf.action(FOLLOW_PATH, leaf.read().server_name).name, "CancelControl");
        return "SUCCESS";
      };
    },
  }),
);
