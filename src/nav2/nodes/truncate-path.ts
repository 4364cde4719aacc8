import { z } from "zod";
import { EMPTY_PATH, type Path, pathPort } from "../../geometry/path.js";
import { distance, headingRad, toPoseMessage } from "../../geometry/pose.js";
import { defineLeaf } from "../../nodes/define-leaf.js";
import { rerunEveryTick } from "./rerun-every-tick.js";

export const TruncatePath = rerunEveryTick(
  defineLeaf({
    id: "TruncatePath",
    description: "Ends a path short of its goal, facing that goal.",
    inputs: {
      input_path: pathPort.optional().describe("The whole path"),
      distance: z.number().default(1).describe("Metres to stop short, in a straight line"),
    },
    outputs: { output_path: pathPort.describe("The shorter path, with at least two poses") },
    create: (leaf) => () => {
      const { input_path = EMPTY_PATH, distance: shortM } = leaf.read();
      leaf.write({ output_path: truncate(input_path, shortM) });
      return "SUCCESS";
    },
  }),
);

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
