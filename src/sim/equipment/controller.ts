import { serveScripted } from "../../adapters/memory/scripted-service.js";
import type { Message } from "../../ros/message.js";
import { Follower } from "../follower.js";
import { ROBOT_RADIUS } from "../robot.js";
import type { Equipment } from "../simulation.js";
import { Nav2Server, readPoses } from "./nav2-server.js";

const INVALID_PATH = 103;
const PATIENCE_EXCEEDED = 104;
const PATIENCE_SEC = 0.3;

/** Serves `follow_path`, and `is_path_valid`, which sees the whole world. */
export const controller: Equipment = (simulation) => {
  const { graph, world, robot } = simulation;
  serveScripted(graph, {
    name: "/is_path_valid",
    type: "nav2_msgs/srv/IsPathValid",
    respond: ({ path }) => {
      const poses = readPoses((path as Message).poses);
      const isValid = poses.length > 0 && poses.every((pose) => world.isClear(pose, ROBOT_RADIUS));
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
