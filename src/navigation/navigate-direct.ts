import { BASE, FOLLOW_PATH, IS_PATH_VALID } from "../nav2/interfaces.js";
import { installedFields, NAV2_ERRORS } from "../nav2/releases.js";
import {
  defineLeaf,
  distance,
  type Ending,
  type FailureReason,
  type Message,
  type Point2D,
  type Pose2D,
  type PoseMessage,
  type Steps,
  toPose2D,
  z,
} from "../node-api.js";
import { LineWatch } from "./line-watch.js";
import { goalPort, progress, progressPorts } from "./navigation-ports.js";
import { StraightLine } from "./straight-line.js";

const MAX_LENGTH_M = 1000;
/** How far the robot may roll, while the goal waits behind an earlier one, before the line is drawn again. */
const MAX_DRIFT_M = 0.25;
const DRIFTED: FailureReason = { code: "DRIFTED", message: "The line is drawn again." };

export const NavigateDirect = defineLeaf({
  id: "NavigateDirect",
  description: "Drives the straight line to the goal, and fails as soon as that line is blocked.",
  inputs: {
    goal: goalPort,
    controller_id: z.string().default("").describe("Nav2's controller plugin, if it has several"),
    goal_checker_id: z.string().default("").describe("Nav2's goal checker, if it has several"),
    progress_checker_id: z.string().default("").describe("Nav2's progress checker, if it has several"),
  },
  outputs: progressPorts,
  /** The goal as it was placed, so that a resume does not move one in the robot's own frame. */
  memory: { end: null as Pose2D | null },
  create(leaf) {
    const controller = leaf.action(FOLLOW_PATH, "follow_path", BASE);
    const validator = leaf.service(IS_PATH_VALID, "is_path_valid");
    const tf = leaf.tf();

    return function* (): Steps {
      const { goal, ...plugins } = leaf.read();
      if (!leaf.isResumed || leaf.memory.end === null) {
        const target = tf.toGlobal(goal);
        if ("code" in target) return target;
        leaf.memory.end = toPose2D(target);
      }
      const { end } = leaf.memory;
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
        if (ending !== DRIFTED) return ending;
      }
    };

    function locate(end: Point2D): PoseMessage | FailureReason {
      const robot = tf.robotPose();
      if ("position" in robot) leaf.write(progress(distance(robot.position, end)));
      return robot;
    }

    function* follow(start: Pose2D, end: Pose2D, hasHeading: boolean, plugins: Message): Steps<Ending> {
      const endYawRad = hasHeading ? end.yawRad : undefined;
      const line = new StraightLine(start, end, endYawRad, leaf.robot.globalFrame, leaf.nowS);
      const watch = new LineWatch(validator, leaf);

      function giveUpIf(isQueued: boolean): FailureReason | undefined {
        const robot = locate(end);
        if ("code" in robot) return robot;
        if (isQueued && distance(robot.position, start) > MAX_DRIFT_M) return DRIFTED;
        const way = watch.check(() => line.from(robot.position));
        if (way !== "blocked") return way;
        return { code: "PATH_BLOCKED", message: `The line from ${place(robot.position)} to ${place(end)} is blocked.` };
      }

      for (; ; yield) {
        const reason = giveUpIf(true);
        if (reason) return reason;
        if (watch.isClear) break;
      }
      const goal = installedFields(leaf, `${FOLLOW_PATH}_Goal`, { path: line.from(start), ...plugins });
      const { ending } = yield* controller.run(goal, { errorNames: NAV2_ERRORS, giveUpIf });
      locate(end);
      return ending;
    }
  },
});

function place({ x, y }: Point2D): string {
  return `(${x.toFixed(2)}, ${y.toFixed(2)})`;
}
