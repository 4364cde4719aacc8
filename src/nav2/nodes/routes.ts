import {
  EMPTY_PATH,
  isSameData,
  type Message,
  type NodeContext,
  pathPort,
  posePort,
  toStamp,
  type Values,
  z,
} from "../../node-api.js";
import { stamped } from "./frames.js";
import { defineCancel, defineNav2Action } from "./nav2-action.js";

const track = { type: "nav2_msgs/action/ComputeAndTrackRoute", server: "compute_and_track_route", timeoutCode: 404 };

const NO_ROUTE = { route: { route_cost: 0, nodes: [], edges: [] }, path: EMPTY_PATH };
const NO_PROGRESS = { ...NO_ROUTE, last_node_id: 0, next_node_id: 0, current_edge_id: 0, rerouted: false };

const id = z.int().min(0).optional();
const inputs = {
  start_id: id.describe("The node of the graph to start from"),
  goal_id: id.describe("The node of the graph to end at"),
  start: posePort.optional().describe("Where to start from, with use_poses and use_start"),
  goal: posePort.optional().describe("Where to end, with use_poses"),
  use_start: z.boolean().default(false).describe("Start from start, and not from the robot"),
  use_poses: z.boolean().default(false).describe("Go by start and goal, and not by the IDs"),
};
const routePorts = {
  route: z.unknown().describe("The route's nodes and edges"),
  path: pathPort.describe("The route as a dense path"),
};
const duration = z.unknown().describe("How long it took, as a Duration message");

function needs({ use_poses, use_start }: Values<typeof inputs>): (keyof typeof inputs)[] {
  if (!use_poses) return ["goal_id"];
  return use_start ? ["goal", "start"] : ["goal"];
}

function toGoal(
  { start_id, goal_id, start, goal, use_start, use_poses }: Values<typeof inputs>,
  leaf: NodeContext,
): Message {
  if (!use_poses) return { start_id, goal_id, use_poses, use_start: false };
  return { start: stamped(use_start ? start : undefined, leaf), goal: stamped(goal, leaf), use_poses, use_start };
}

export const routeNodes = [
  defineNav2Action({
    id: "ComputeRoute",
    description: "Asks Nav2's route server for a route over its graph. A failure or a halt empties the outputs.",
    action: { type: "nav2_msgs/action/ComputeRoute", server: "compute_route", timeoutCode: 404 },
    inputs,
    outputs: { ...routePorts, planning_time: duration },
    needs,
    toGoal,
    onEnd: ({ route, path, planning_time } = { ...NO_ROUTE, planning_time: toStamp(0) }) => ({
      route,
      path,
      planning_time,
    }),
  }),
  defineNav2Action({
    id: "ComputeAndTrackRoute",
    description: "Has Nav2's route server find a route and watch the robot along it. Another node must drive the path.",
    action: track,
    inputs,
    outputs: {
      ...routePorts,
      last_node_id: id.describe("The node that the robot passed last"),
      next_node_id: id.describe("The node ahead"),
      current_edge_id: id.describe("The edge between them"),
      rerouted: z.boolean().describe("Whether the route has just changed"),
      execution_duration: duration,
    },
    needs,
    toGoal,
    // A goal whose key has been unset would go as node 0, or as the map's origin.
    update: (sent, wanted) =>
      isSameData(sent, wanted) || (wanted.goal ?? wanted.goal_id) === undefined ? undefined : wanted,
    onFeedback: (feedback) => Object.fromEntries(Object.keys(NO_PROGRESS).map((port) => [port, feedback[port]])),
    onEnd: (result) => ({ ...NO_PROGRESS, execution_duration: result?.execution_duration ?? toStamp(0) }),
  }),
  defineCancel("CancelComputeAndTrackRoute", track),
];
