import {
  distance,
  EMPTY_PATH,
  isSameData,
  type Path,
  type PoseMessage,
  type PoseStamped,
  pathLength,
  pathPort,
  posePort,
  z,
} from "../../node-api.js";
import { framePorts, optionalText } from "./common-ports.js";
import { robotIn } from "./frames.js";
import { defineInstantLeaf, isFalse } from "./instant-leaf.js";

/** Where on which path the robot was last found. It is kept only while the search is limited. */
const memory = { path: EMPTY_PATH, index: 0 };
const SEARCH = "Metres of the path to search for the robot, from where it was last found";
/** Nav2's editors write its default, which is no limit, as "inf" or as the C++ for that. */
const searchPort = z.preprocess(
  (raw) => (/inf/i.test(String(raw ?? "inf")) ? undefined : Number(raw)),
  z.number().optional(),
);

/** The nodes that find the robot on its path. */
export const pathProgressNodes = [
  defineInstantLeaf({
    id: "TruncatePathLocal",
    description: "Gives the stretch of a path around the robot.",
    inputs: {
      input_path: pathPort.optional().describe("The whole path"),
      distance_forward: z.number().default(8).describe("Metres ahead. A negative number reaches to the end"),
      distance_backward: z.number().default(4).describe("Metres behind"),
      pose: posePort.optional().describe("A pose in the path's frame, in place of the robot's"),
      angular_distance_weight: z.number().default(0).describe("Metres that a radian of heading counts for"),
      max_robot_pose_search_dist: searchPort.meta({
        typeName: "double",
        description: `${SEARCH}. All of it, unless given`,
      }),
      robot_base_frame: framePorts.robot_base_frame,
      robot_frame: optionalText.describe("The same, as it is called up to Kilted"),
      transform_tolerance: z.number().default(0.2).describe("Unused: a transform counts for 2 s"),
    },
    outputs: { output_path: pathPort.describe("The stretch") },
    memory,
    setup: (leaf) => leaf.tf({ wait: !leaf.has("pose") }),
    run({ input_path: path = EMPTY_PATH, distance_forward: aheadM, distance_backward: behindM, ...given }, leaf, tf) {
      const robot =
        given.pose?.pose ?? robotIn(tf, leaf, path.header?.frame_id, given.robot_base_frame || given.robot_frame);
      if ("code" in robot) return robot;
      const at = findRobot(
        leaf.memory,
        path,
        robot,
        given.max_robot_pose_search_dist ?? Infinity,
        given.angular_distance_weight,
      );
      const poses = path.poses.slice(
        firstBeyond(path, at, behindM, -1) + 1,
        firstBeyond(path, at, aheadM < 0 ? Infinity : aheadM, 1),
      );
      leaf.write({ output_path: { ...path, poses } });
      return "SUCCESS";
    },
  }),
  defineInstantLeaf({
    id: "IsGoalNearby",
    kind: "condition",
    description: "Succeeds when little is left of the path. An empty path fails.",
    inputs: {
      path: pathPort.optional().describe("The path that the robot follows"),
      proximity_threshold: z.number().default(1).describe("Metres along the path, under which the goal is near"),
      max_robot_pose_search_dist: z.number().default(-1).describe(`${SEARCH}. All of it, if negative`),
      ...framePorts,
    },
    memory,
    setup: (leaf) => leaf.tf(),
    run({ path = EMPTY_PATH, proximity_threshold, max_robot_pose_search_dist: searchM, ...frames }, leaf, tf) {
      if (path.poses.length === 0) return isFalse("There is no path.");
      const robot = robotIn(tf, leaf, path.header?.frame_id || frames.global_frame, frames.robot_base_frame);
      if ("code" in robot) return robot;
      const leftM = pathLength(path, findRobot(leaf.memory, path, robot, searchM < 0 ? Infinity : searchM, 0));
      return leftM < proximity_threshold ? "SUCCESS" : isFalse(`${leftM.toFixed(2)} m of the path are left.`);
    },
  }),
];

/** The index of the pose nearest to the robot. A limited search keeps a path that comes back from being cut short. */
function findRobot(last: typeof memory, path: Path, robot: PoseMessage, searchM: number, metresPerRad: number): number {
  const start = isSameData(last.path, path) ? last.index : 0;
  const end = firstBeyond(path, start, searchM, 1);
  let [nearest, nearestM] = [start, Infinity];
  for (let index = start; index < end; index++) {
    const { position, orientation } = poseAt(path, index);
    const turnM = metresPerRad && metresPerRad * angleBetween(orientation, robot.orientation);
    const awayM = Math.hypot(distance(position, robot.position), turnM);
    if (awayM <= nearestM) [nearest, nearestM] = [index, awayM];
  }
  Object.assign(last, searchM === Infinity ? memory : { path, index: nearest });
  return nearest;
}

/** The first index that is further than `limitM` along the path, forwards or backwards, or else the one past its end. */
function firstBeyond(path: Path, start: number, limitM: number, step: 1 | -1): number {
  let index = start + step;
  for (let lengthM = 0; index >= 0 && index < path.poses.length; index += step) {
    lengthM += distance(poseAt(path, index - step).position, poseAt(path, index).position);
    if (lengthM > limitM) return index;
  }
  return Math.min(index, path.poses.length);
}

function poseAt({ poses }: Path, index: number): PoseMessage {
  return (poses[index] as PoseStamped).pose;
}

/** A pose that a person wrote may have no orientation. */
function angleBetween(a: PoseMessage["orientation"] | undefined, b: PoseMessage["orientation"]): number {
  const dot = a ? a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w : b.w;
  return 2 * Math.acos(Math.min(1, Math.abs(dot)));
}
