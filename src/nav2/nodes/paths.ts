import { distance, EMPTY_PATH, headingRad, type Path, pathPort, toPoseMessage, toStamp, z } from "../../node-api.js";
import { defineInstantLeaf, isFalse } from "./instant-leaf.js";

const somePath = pathPort.optional();

export const pathNodes = [
  defineInstantLeaf({
    id: "TruncatePath",
    description: "Ends a path short of its goal, facing that goal.",
    inputs: {
      input_path: somePath.describe("The whole path"),
      distance: z.number().default(1).describe("Metres to stop short, in a straight line"),
    },
    outputs: { output_path: pathPort.describe("The shorter path, with at least two poses") },
    run({ input_path = EMPTY_PATH, distance: shortM }, leaf) {
      leaf.write({ output_path: truncate(input_path, shortM) });
      return "SUCCESS";
    },
  }),
  defineInstantLeaf({
    id: "ConcatenatePaths",
    description: "Joins two paths, and fails if both are empty.",
    inputs: { input_path1: somePath.describe("The first part"), input_path2: somePath.describe("The second part") },
    outputs: { output_path: pathPort.describe("Both, under the first header that names a frame") },
    run({ input_path1: first = EMPTY_PATH, input_path2: second = EMPTY_PATH }, leaf) {
      const poses = [...first.poses, ...second.poses];
      if (poses.length === 0) return isFalse("Both paths are empty.");
      leaf.write({ output_path: { ...(first.header?.frame_id ? first : second), poses } });
      return "SUCCESS";
    },
  }),
  defineInstantLeaf({
    id: "GetPoseFromPath",
    description: "Gives one pose of a path, and fails if there is no such pose.",
    inputs: {
      path: somePath.describe("The path"),
      index: z.int().default(0).describe("From 0 at the start, or from -1 at the end"),
    },
    outputs: { pose: z.unknown().meta({ typeName: "pose", description: "That pose" }) },
    run({ path = EMPTY_PATH, index }, leaf) {
      const found = path.poses.at(index);
      if (found === undefined) return isFalse(`A path of ${path.poses.length} poses has none at ${index}.`);
      const frame_id = found.header?.frame_id || path.header?.frame_id || "";
      leaf.write({ pose: { header: { stamp: found.header?.stamp ?? toStamp(0), frame_id }, pose: found.pose } });
      return "SUCCESS";
    },
  }),
];

function truncate(path: Path, shortM: number): Path {
  const goal = path.poses.at(-1)?.pose.position;
  if (goal === undefined) return path;
  const end = path.poses.findLastIndex(({ pose }, index) => index <= 1 || distance(pose.position, goal) >= shortM);
  const poses = path.poses.slice(0, end + 1).map((stamped, index) => {
    if (index < end) return stamped;
    const { position } = stamped.pose;
    const { orientation } = toPoseMessage({ ...position, yawRad: headingRad(position, goal) });
    return { ...stamped, pose: { position, orientation } };
  });
  return { ...path, poses };
}
