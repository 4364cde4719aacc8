import { z } from "zod";
import { distance, type Point2D, type Pose2D, toPose2D } from "../geometry/pose.js";
import { awaitRobotPose } from "../geometry/tf-buffer.js";
import type { Ticket } from "../goals/ledger-entry.js";
import { BASE, FOLLOW_PATH, IS_PATH_VALID } from "../nav2/interfaces.js";
import { installedFields, NAV2_ERRORS } from "../nav2/releases.js";
import { endingOf } from "../nodes/action-leaf.js";
import { defineHostedLeaf } from "../nodes/define-leaf.js";
import type { Ending, Steps } from "../nodes/leaf.js";
import type { Message } from "../ros/message.js";
import { LineWatch } from "./line-watch.js";
import { goalPort, progress, progressPorts } from "./navigation-ports.js";
import { StraightLine } from "./straight-line.js";

const MAX_LENGTH_M = 1000;
/** How far the robot may roll, while the goal waits behind an earlier one, before the line is drawn again. */
const MAX_DRIFT_M = 0.25;

export const NavigateDirect = defineHostedLeaf({
  id: "NavigateDirect",
  description: "Drives the straight line to the goal, and fails as soon as that line is blocked.",
  inputs: {
    goal: goalPort,
    controller_id: z.string().default("").describe("Nav2's controller plugin, if it has several"),
    goal_checker_id: z.string().default("").describe("Nav2's goal checker, if it has several"),
    progress_checker_id: z.string().default("").describe("Nav2's progress checker, if it has several"),
  },
  outputs: progressPorts,
  create(leaf) {
    const controller = leaf.action(FOLLOW_PATH, "follow_path", BASE);
    const validator = leaf.service(IS_PATH_VALID, "is_path_valid");
    const tf = awaitRobotPose(leaf.host);

    return function* (): Steps {
      const { goal, ...plugins } = leaf.read();
      const target = tf.toGlobal(goal);
      if ("code" in target) return target;
      const end = toPose2D(target);
      for (;;) {
        const start = tf.robotPose();
        if ("code" in start) return start;
        if (distance(start.position, end) > MAX_LENGTH_M) {
          return {
            code: "BAD_INPUT",
            message: `The goal ${place(end)} is over ${MAX_LENGTH_M} m away. Give it in metres.`,
          };
        }
        const ending = yield* follow(toPose2D(start), end, goal.hasHeading, plugins);
        if (ending !== "drifted") return ending;
      }
    };

    function* follow(start: Pose2D, end: Pose2D, hasHeading: boolean, plugins: Message): Steps<Ending | "drifted"> {
      const line = new StraightLine(
        start,
        end,
        hasHeading ? end.yawRad : undefined,
        leaf.host.robot.globalFrame,
        leaf.nowS,
      );
      const watch = new LineWatch(validator, leaf.host);
      for (let ticket: Ticket | undefined; ; yield) {
        const robot = tf.robotPose();
        if ("position" in robot) leaf.write(progress(distance(robot.position, end)));
        if (ticket?.verdict) return endingOf(controller.name, ticket.verdict, NAV2_ERRORS);
        if ("code" in robot) return robot;
        if ((ticket?.goal.state ?? "queued") === "queued" && distance(robot.position, start) > MAX_DRIFT_M) {
          if (ticket) leaf.host.releaseGoal(ticket);
          return "drifted";
        }
        const way = watch.check(() => line.from(robot.position));
        if (typeof way !== "string") return way;
        if (way === "blocked") {
          return {
            code: "PATH_BLOCKED",
            message: `The line from ${place(robot.position)} to ${place(end)} is blocked.`,
          };
        }
        if (way === "clear")
          ticket ??= controller.send(
            installedFields(leaf.host, `${FOLLOW_PATH}_Goal`, { path: line.from(start), ...plugins }),
          );
      }
    }
  },
});

function place({ x, y }: Point2D): string {
  return `(${x.toFixed(2)}, ${y.toFixed(2)})`;
}
