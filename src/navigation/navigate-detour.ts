import { z } from "zod";
import { headingRad, type Point2D, type PoseStamped, toPoseMessage } from "../geometry/pose.js";
import { posesPort, type Waypoint } from "../geometry/pose-port.js";
import { tfBuffer } from "../geometry/tf-buffer.js";
import { BASE, NAVIGATE_THROUGH_POSES, NAVIGATE_TO_POSE } from "../nav2/interfaces.js";
import { NAV2_ERRORS, poseList } from "../nav2/releases.js";
import { endingOf, feedbackReader } from "../nodes/action-leaf.js";
import { defineHostedLeaf } from "../nodes/define-leaf.js";
import type { LeafHost } from "../nodes/host.js";
import type { HostedLeaf, Steps } from "../nodes/leaf.js";
import { toStamp } from "../ros/time.js";
import { goalPort, progress, progressPorts } from "./navigation-ports.js";

export const detourPorts = {
  goal: goalPort,
  via: posesPort.optional().describe("Poses to pass on the way, with | between them"),
  behavior_tree: z.string().default("").describe("The file of the tree that Nav2 runs, if not its default"),
};

export const NavigateDetour = defineHostedLeaf({
  id: "NavigateDetour",
  description: "Has Nav2 plan a way round and drive it.",
  inputs: detourPorts,
  outputs: progressPorts,
  create: createDetour,
});

export function createDetour(leaf: HostedLeaf<typeof detourPorts, typeof progressPorts>): () => Steps {
  const { host } = leaf;
  const toPose = leaf.action(NAVIGATE_TO_POSE, "navigate_to_pose", BASE);
  const throughPoses = leaf.has("via")
    ? leaf.action(NAVIGATE_THROUGH_POSES, "navigate_through_poses", BASE)
    : undefined;
  host.shared(tfBuffer);

  return function* (): Steps {
    const { goal, via = [], behavior_tree } = leaf.read();
    const poses = placeWaypoints([...via, goal], host);
    const ticket =
      throughPoses && via.length > 0
        ? throughPoses.send({ poses: poseList(host, NAVIGATE_THROUGH_POSES, "poses", poses), behavior_tree })
        : toPose.send({ pose: poses[0], behavior_tree });
    const readFeedback = feedbackReader(ticket, ({ distance_remaining: metres }) => {
      if (typeof metres === "number") leaf.write(progress(metres));
    });
    for (; ticket.verdict === undefined; readFeedback()) yield;
    return endingOf(ticket.goal.server, ticket.verdict, NAV2_ERRORS);
  };
}

/**
 * Puts waypoints in the global frame, facing the way of travel where they have no heading. This is the fallback for
 * when NavigateDirect has no pose, so what our own TF cannot place is left for Nav2 to place.
 */
function placeWaypoints(waypoints: readonly Waypoint[], host: LeafHost): PoseStamped[] {
  const tf = host.shared(tfBuffer);
  const header = { stamp: toStamp(host.nowS), frame_id: host.robot.globalFrame };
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
