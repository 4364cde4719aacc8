import { z } from "zod";
import { distance } from "../../geometry/pose.js";
import { posesPort, toPoseStamped } from "../../geometry/pose-port.js";
import { awaitRobotPose } from "../../geometry/tf-buffer.js";
import { defineHostedLeaf } from "../../nodes/define-leaf.js";
import { framePorts } from "./common-ports.js";
import { rerunEveryTick } from "./rerun-every-tick.js";

const statusesPort = z.unknown().optional().describe("Unused: for trees from Kilted on");

export const RemovePassedGoals = rerunEveryTick(
  defineHostedLeaf({
    id: "RemovePassedGoals",
    description: "Drops the leading goals that the robot has reached, but never the last.",
    inputs: {
      input_goals: posesPort.describe("The goals so far"),
      radius: z.number().default(0.5).describe("Metres within which a goal has been reached"),
      global_frame: framePorts.global_frame.describe("Unused, as in Nav2: the first goal's frame counts"),
      robot_base_frame: framePorts.robot_base_frame,
      input_waypoint_statuses: statusesPort,
    },
    outputs: {
      output_goals: z.unknown().meta({ typeName: "poses", description: "The goals that are left" }),
      output_waypoint_statuses: statusesPort,
    },
    create(leaf) {
      const { globalFrame, robotBaseFrame } = leaf.host.robot;
      const tf = awaitRobotPose(leaf.host);
      return () => {
        const { input_goals, radius, robot_base_frame } = leaf.read();
        const goals = input_goals.map((goal) => toPoseStamped(goal, globalFrame));
        const robot = goals[0] && tf.lookup(goals[0].header.frame_id, robot_base_frame || robotBaseFrame);
        if (robot && "code" in robot) return robot;
        const next = goals.findIndex(({ pose }) => robot && distance(pose.position, robot.position) > radius);
        // With every goal in reach this is -1, which keeps the last.
        leaf.write({ output_goals: goals.slice(next) });
        return "SUCCESS";
      };
    },
  }),
);
