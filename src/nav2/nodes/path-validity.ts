import { type FailureReason, type Message, type Path, pathPort, z } from "../../node-api.js";
import { IS_PATH_VALID } from "../interfaces.js";
import { defaultMaxCost } from "../releases.js";
import { optionalText, posesOutput } from "./common-ports.js";
import { isFalse } from "./instant-leaf.js";
import { defineNav2Service } from "./nav2-service.js";

const path = pathPort.optional().describe("The path to test");

const validity = {
  description: "Asks Nav2's planner whether a path is still free. An empty path is not.",
  type: IS_PATH_VALID,
  server: "is_path_valid",
  onStart: (inputs: { readonly path: Path | undefined }) =>
    inputs.path?.poses.length ? undefined : isFalse("There is no path."),
  succeedIf({ success, is_valid }: Message): true | string | FailureReason {
    if (success === false) return "the planner could not test the path";
    return is_valid === true || { code: "PATH_BLOCKED", message: "Nav2's planner says that the path is blocked." };
  },
};

/** Lyrical replaced the first by the second. */
export const pathValidityNodes = [
  defineNav2Service({
    ...validity,
    id: "IsPathValid",
    kind: "condition",
    inputs: {
      path,
      max_cost: z.int().optional().describe("The cost from which a cell blocks (from Kilted on, where it is 253)"),
      consider_unknown_as_obstacle: z.boolean().optional().describe("Unknown cells block (from Kilted on)"),
    },
    toRequest: ({ path, max_cost, consider_unknown_as_obstacle }, leaf) => ({
      path,
      max_cost: max_cost ?? defaultMaxCost(leaf),
      consider_unknown_as_obstacle,
    }),
  }),
  defineNav2Service({
    ...validity,
    id: "ValidatePath",
    inputs: {
      path,
      max_cost: z.int().default(254).describe("The cost from which a cell blocks"),
      consider_unknown_as_obstacle: z.boolean().default(false).describe("Unknown cells block"),
      layer_name: optionalText.describe("One layer of the costmap, if not all"),
      footprint: optionalText.describe("A footprint, if not the robot's"),
      stop_at_first_collision: z.boolean().default(true).describe("Look no further than the first pose that collides"),
      max_lookahead_distance: z.number().default(-1).describe("Metres of the path to test. All of it, if negative"),
    },
    outputs: { collision_poses: posesOutput.describe("The poses that collide") },
    toRequest: ({ server_timeout: _limit, service_name: _name, ...request }: Message) => request,
    onResponse: ({ invalid_pose_indices = [] }, { path }) => ({
      collision_poses: Array.from(invalid_pose_indices as ArrayLike<number>).flatMap(
        (index) => path?.poses[index] ?? [],
      ),
    }),
  }),
];
