import { defineDecorator, distance, type Point2D, smoothedSpeed, z } from "../../node-api.js";
import { framePorts } from "./common-ports.js";
import { robotIn } from "./frames.js";
import { goalHasChanged, watchedGoalMemory, watchedGoalPorts } from "./goal-changes.js";

/** The relatives of RateController that need ROS. */
export const rateControllers = [
  defineDecorator({
    id: "DistanceController",
    description: "Starts its child at first, and whenever the robot is far enough from where the child last succeeded.",
    inputs: { distance: z.number().default(1).describe("Metres, in a straight line"), ...framePorts },
    memory: { start: { x: 0, y: 0 } as Point2D },
    setup: (node) => node.tf(),
    tick(node, tf) {
      const { memory, child } = node;
      node.wakeAt(Infinity);
      const robot = robotIn(tf, node, node.tryRead("global_frame"), node.tryRead("robot_base_frame"));
      if ("code" in robot) {
        child.halt();
        return robot;
      }
      const isFirst = node.state === "IDLE";
      if (isFirst) memory.start = robot.position;
      node.setRunning();
      const isDue = isFirst || distance(memory.start, robot.position) >= node.read().distance;
      if (!isDue && child.state !== "RUNNING") return "RUNNING";
      const result = child.tick();
      if (result === "SUCCESS") memory.start = robot.position;
      return result;
    },
  }),
  defineDecorator({
    id: "SpeedController",
    description: "Starts its child at a rate that rises with the robot's speed, and at once for a new goal.",
    inputs: {
      min_rate: z.number().positive().default(0.1).describe("Starts a second at min_speed"),
      max_rate: z.number().positive().default(1).describe("Starts a second at max_speed"),
      min_speed: z.number().default(0).describe("Metres a second"),
      max_speed: z.number().default(0.5).describe("Metres a second"),
      ...watchedGoalPorts,
    },
    memory: { ...watchedGoalMemory, dueS: 0 },
    setup: (node) => node.shared(smoothedSpeed),
    tick(node, speed) {
      const childRuns = node.child.state === "RUNNING";
      const isFirst = (!childRuns && goalHasChanged(node)) || node.state === "IDLE";
      // Not `isDue`, which allows for rounding, and would pick another tick than recordings of format 1 hold.
      const isDue = isFirst || node.elapsedS >= node.memory.dueS;
      if (isDue) {
        const { min_rate, max_rate, min_speed, max_speed } = node.read();
        const gain = ((speed() - min_speed) / (max_speed - min_speed)) * (max_rate - min_rate) || 0;
        const rateHz = isFirst ? max_rate : Math.max(min_rate, Math.min(max_rate, min_rate + gain));
        node.memory.dueS = node.elapsedS + 1 / rateHz;
      }
      node.setRunning();
      const result = isDue || childRuns ? node.child.tick() : "RUNNING";
      // A goal that changed while the child ran is noticed on the tick after its end.
      node.wakeAt(result === "RUNNING" ? node.memory.dueS : node.elapsedS);
      return result;
    },
  }),
];
