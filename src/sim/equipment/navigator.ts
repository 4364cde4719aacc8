import { distance, type Pose2D, toPoseMessage } from "../../geometry/pose.js";
import { toStamp } from "../../ros/time.js";
import { Follower } from "../follower.js";
import { plan } from "../planner.js";
import type { Equipment, Simulation } from "../simulation.js";
import { Nav2Server, readPoses, type Task } from "./nav2-server.js";

const REPLAN_SEC = 1;
/** Each failed plan counts as a recovery, and this many are allowed. */
const MAX_RECOVERIES = 3;
const VIA_RADIUS = 0.3;
/** `ComputePathThroughPoses` numbers its errors as `ComputePathToPose` does, from 300 and not from 200. */
const THROUGH_POSES_OFFSET = 100;
const NO_VIA_POINTS = 309;
/** Jazzy's navigator has no error codes of its own. */
const NO_CODE = 0;

/** Serves `navigate_to_pose` and `navigate_through_poses`. As in Nav2, a goal for one is aborted while the other runs. */
export const navigator: Equipment = (simulation) => {
  const { graph } = simulation;
  const toPose: Nav2Server = new Nav2Server(graph, "/navigate_to_pose", "nav2_msgs/action/NavigateToPose", (goal) =>
    throughPoses.isWorking ? failWith(NO_CODE) : navigate(simulation, readPoses([goal.pose]), false),
  );
  const throughPoses = new Nav2Server(
    graph,
    "/navigate_through_poses",
    "nav2_msgs/action/NavigateThroughPoses",
    (goal) => {
      const poses = readPoses(goal.poses);
      if (toPose.isWorking) return failWith(NO_CODE);
      return poses.length > 0 ? navigate(simulation, poses, true) : failWith(NO_VIA_POINTS);
    },
  );
  return () => {
    toPose.step();
    throughPoses.step();
  };
};

function failWith(errorCode: number): Task {
  return () => ({ errorCode, aborts: true });
}

function navigate(simulation: Simulation, poses: readonly Pose2D[], isThroughPoses: boolean): Task {
  const { world, robot } = simulation;
  const startedAtSec = world.timeSec;
  const goals = [...poses];
  let follower: Follower | undefined;
  let plannedAtSec = -Infinity;
  let recoveries = 0;
  return () => {
    while (goals.length > 1 && distance(robot.pose, goals[0] ?? robot.pose) < VIA_RADIUS) {
      goals.shift();
      plannedAtSec = -Infinity;
    }
    if (world.timeSec - plannedAtSec >= REPLAN_SEC) {
      plannedAtSec = world.timeSec;
      const path = planThrough(simulation, goals);
      follower = typeof path === "number" ? undefined : new Follower(world, robot, path);
      if (typeof path === "number" && ++recoveries > MAX_RECOVERIES) {
        return { errorCode: path + (isThroughPoses ? THROUGH_POSES_OFFSET : 0) };
      }
    }
    if (follower?.step() === "arrived") return { errorCode: 0 };
    simulation.route = follower?.path ?? [];
    const remaining = follower?.distanceRemaining ?? 0;
    return {
      feedback: {
        current_pose: { header: simulation.header("map"), pose: toPoseMessage(robot.pose) },
        navigation_time: toStamp(world.timeSec - startedAtSec),
        estimated_time_remaining: toStamp(robot.speed > 0 ? remaining / robot.speed : 0),
        number_of_recoveries: recoveries,
        distance_remaining: remaining,
        ...(isThroughPoses && { number_of_poses_remaining: goals.length }),
      },
    };
  };
}

function planThrough({ world, robot }: Simulation, goals: readonly Pose2D[]): Pose2D[] | number {
  const path: Pose2D[] = [];
  for (const goal of goals) {
    const leg = plan(world, path.at(-1) ?? robot.pose, goal);
    if (typeof leg === "number") return leg;
    path.push(...leg);
  }
  return path;
}
