import { distance } from "../../geometry/pose.js";
import { Follower } from "../follower.js";
import { plan } from "../planner.js";
import type { Equipment, Simulation } from "../simulation.js";
import { reverse } from "./back-up.js";
import { Nav2Server, type Task } from "./nav2-server.js";

const FAILED_TO_STAGE = 903;
const CONTACT_RADIUS = 0.1;
const UNDOCK_METRES = 0.3;
const UNDOCK_SPEED = 0.3;
/** A battery for a demo: it lasts 20 metres and charges in 4 seconds. */
const DRAIN_PER_METRE = 0.05;
const CHARGE_PER_SEC = 0.25;
const START_CHARGE = 0.55;

/** A dock at the world's D, with Nav2's two docking actions, and the battery that it charges. */
export const dock: Equipment = (simulation) => {
  const { graph, node, robot, world } = simulation;
  const servers = [
    new Nav2Server(graph, "/dock_robot", "nav2_msgs/action/DockRobot", () => driveToDock(simulation)),
    new Nav2Server(graph, "/undock_robot", "nav2_msgs/action/UndockRobot", () =>
      reverse(simulation, UNDOCK_METRES, UNDOCK_SPEED),
    ),
  ];
  node.open([{ kind: "publisher", name: "/battery_state", type: "sensor_msgs/msg/BatteryState", latched: false }]);
  let percentage = START_CHARGE;
  let lastSec = 0;
  return () => {
    for (const server of servers) server.step();
    const isDocked = robot.speed === 0 && distance(robot.pose, world.landmark("D")) < CONTACT_RADIUS;
    const rate = isDocked ? CHARGE_PER_SEC : -Math.abs(robot.speed) * DRAIN_PER_METRE;
    percentage = Math.min(Math.max(percentage + rate * (world.timeSec - lastSec), 0), 1);
    lastSec = world.timeSec;
    const message = { header: simulation.header("base_link"), percentage: Math.round(percentage * 100) / 100 };
    node.send({ kind: "publish", topic: "/battery_state", message });
  };
};

function driveToDock(simulation: Simulation): Task {
  const { world, robot } = simulation;
  // The dock stands against the wall above it.
  const path = plan(world, robot.pose, { ...world.landmark("D"), yawRad: Math.PI / 2 });
  if (typeof path === "number") return () => ({ errorCode: FAILED_TO_STAGE });
  const follower = new Follower(world, robot, path);
  return () => {
    const progress = follower.step();
    simulation.route = follower.path;
    return progress === "driving" ? { feedback: {} } : { errorCode: progress === "arrived" ? 0 : FAILED_TO_STAGE };
  };
}
