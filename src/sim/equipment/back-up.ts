import type { Point2D } from "../../geometry/pose.js";
import { compose, distance } from "../../geometry/pose.js";
import { ROBOT_RADIUS } from "../robot.js";
import type { Equipment, Simulation } from "../simulation.js";
import { Nav2Server, type Task } from "./nav2-server.js";

const COLLISION_AHEAD = 714;
const LOOK_BEHIND = 0.05;

/** Serves `backup`, as Nav2's behavior server does. */
export const backUp: Equipment = (simulation) => {
  const server = new Nav2Server(simulation.graph, "/backup", "nav2_msgs/action/BackUp", ({ target, speed }) =>
    reverse(simulation, Math.abs((target as Point2D).x), Math.abs(speed as number)),
  );
  return () => server.step();
};

/** Backs straight up, and gives up at an obstacle. */
export function reverse({ robot, world }: Simulation, metres: number, speed: number): Task {
  const start = robot.pose;
  return () => {
    const travelled = distance(start, robot.pose);
    if (travelled >= metres) return { errorCode: 0 };
    const behind = compose(robot.pose, { x: -LOOK_BEHIND, y: 0, yawRad: 0 });
    if (!world.isClear(behind, ROBOT_RADIUS)) return { errorCode: COLLISION_AHEAD };
    robot.drive(-speed, 0);
    return { feedback: { distance_traveled: travelled } };
  };
}
