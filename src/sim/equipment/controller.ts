import { serveScripted } from "../../adapters/memory/scripted-service.js";
import { distance, type Point2D } from "../../geometry/pose.js";
import type { Message } from "../../ros/message.js";
import { Follower } from "../follower.js";
import { ROBOT_RADIUS } from "../robot.js";
import type { Equipment } from "../simulation.js";
import { Nav2Server, readPoses } from "./nav2-server.js";

const INVALID_PATH = 103;
const PATIENCE_EXCEEDED = 104;
const PATIENCE_SEC = 0.3;
/** Nav2's costmaps mark what the lidar hits only within this many metres. */
const MARKING_RANGE = 2.5;

/** Serves `follow_path`, and `is_path_valid`, which knows every wall but only the boxes near the robot. */
export const controller: Equipment = (simulation) => {
  const { graph, world, robot } = simulation;
  const looksClear = (point: Point2D): boolean =>
    world.isClear(point, ROBOT_RADIUS, { countBoxes: distance(robot.pose, point) <= MARKING_RANGE });
  serveScripted(graph, {
    name: "/is_path_valid",
    type: "nav2_msgs/srv/IsPathValid",
    respond: ({ path }) => {
      const poses = readPoses((path as Message).poses);
      const isValid = poses.length > 0 && poses.every(looksClear);
      return { is_valid: isValid, invalid_pose_indices: new Int32Array() };
    },
  });
  const server = new Nav2Server(graph, "/follow_path", "nav2_msgs/action/FollowPath", ({ path }) => {
    const poses = readPoses((path as Message).poses);
    if (poses.length === 0) return () => ({ errorCode: INVALID_PATH });
    const follower = new Follower(world, robot, poses);
    let droveAtSec = world.timeSec;
    return () => {
      const state = follower.step();
      if (state === "arrived") return { errorCode: 0 };
      if (state === "driving") droveAtSec = world.timeSec;
      else if (world.timeSec - droveAtSec > PATIENCE_SEC) return { errorCode: PATIENCE_EXCEEDED };
      simulation.route = follower.path;
      return { feedback: { distance_to_goal: follower.distanceRemaining, speed: robot.speed } };
    };
  });
  return () => server.step();
};
