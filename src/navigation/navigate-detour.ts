import { BASE, NAVIGATE_THROUGH_POSES, NAVIGATE_TO_POSE } from "../nav2/interfaces.js";
import { NAV2_ERRORS, poseList } from "../nav2/releases.js";
import {
  defineLeaf,
  headingRad,
  type NodeContext,
  type Point2D,
  type PoseStamped,
  posesPort,
  type Steps,
  toPoseMessage,
  toStamp,
  type Waypoint,
  z,
} from "../node-api.js";
import { goalPort, progress, progressPorts } from "./navigation-ports.js";

export const detourPorts = {
  goal: goalPort,
  via: posesPort.optional().describe("Poses to pass on the way, with | between them"),
  behavior_tree: z.string().default("").describe("The file of the tree that Nav2 runs, if not its default"),
};

/** The poses that are left, as they were placed, so that a resume does not move a goal in the robot's own frame. */
export const detourMemory = { poses: [] as PoseStamped[] };

type DetourLeaf = NodeContext<typeof detourPorts, typeof progressPorts, typeof detourMemory>;

export const NavigateDetour = defineLeaf({
  id: "NavigateDetour",
  description: "Has Nav2 plan a way round and drive it.",
  inputs: detourPorts,
  outputs: progressPorts,
  memory: detourMemory,
  create: createDetour,
});

export function createDetour(leaf: DetourLeaf): () => Steps {
  const { memory } = leaf;
  const toPose = leaf.action(NAVIGATE_TO_POSE, "navigate_to_pose", BASE);
  const throughPoses = leaf.has("via")
    ? leaf.action(NAVIGATE_THROUGH_POSES, "navigate_through_poses", BASE)
    : undefined;
  leaf.tf({ wait: false });

  return function* (): Steps {
    const { goal, via = [], behavior_tree } = leaf.read();
    if (!leaf.isResumed || memory.poses.length === 0) memory.poses = placeWaypoints([...via, goal], leaf);
    const { poses } = memory;
    const [client, target] =
      throughPoses && poses.length > 1
        ? [throughPoses, { poses: poseList(leaf, NAVIGATE_THROUGH_POSES, "poses", poses) }]
        : [toPose, { pose: poses[0] }];
    const { ending } = yield* client.run(
      { ...target, behavior_tree },
      {
        errorNames: NAV2_ERRORS,
        onFeedback({ distance_remaining: metres, number_of_poses_remaining: left }) {
          if (typeof metres === "number") leaf.write(progress(metres));
          if (typeof left === "number" && left > 0 && left < memory.poses.length) memory.poses = poses.slice(-left);
        },
      },
    );
    return ending;
  };
}

/**
 * Puts waypoints in the global frame, facing the way of travel where they have no heading. This is the fallback for
 * when NavigateDirect has no pose, so what our own TF cannot place is left for Nav2 to place.
 */
function placeWaypoints(waypoints: readonly Waypoint[], leaf: DetourLeaf): PoseStamped[] {
  const tf = leaf.tf({ wait: false });
  const header = { stamp: toStamp(leaf.nowS), frame_id: leaf.robot.globalFrame };
  const robot = tf.robotPose();
  let previous: Point2D | undefined = "code" in robot ? undefined : robot.position;
  return waypoints.map((waypoint) => {
    const pose = tf.toGlobal(waypoint);
    if ("code" in pose) return { header: waypoint.header, pose: waypoint.pose };
    const yawRad = headingRad(previous ?? pose.position, pose.position);
    previous = pose.position;
    return { header, pose: waypoint.hasHeading ? pose : toPoseMessage({ ...pose.position, yawRad }) };
  });
}
