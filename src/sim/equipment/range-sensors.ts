import { compose, toPoseMessage } from "../../geometry/pose.js";
import type { Message } from "../../ros/message.js";
import { toSeconds, toStamp } from "../../ros/time.js";
import type { Equipment, Simulation } from "../simulation.js";

const MAX_RANGE = 8;
const RAY_STEP = 0.05;
const HUNG_FOR_SEC = 12;
const SCAN = "sensor_msgs/msg/LaserScan";

/** Two LiDARs, an ultrasonic sensor and wheel odometry. The better LiDAR's driver hangs, and repeats an old scan. */
export const rangeSensors: Equipment = (simulation) => {
  const { node, robot, world } = simulation;
  const header = simulation.header("lidar_high");
  const oldScan = {
    ...scan(simulation, 72),
    header: { ...header, stamp: toStamp(toSeconds(header.stamp) - HUNG_FOR_SEC) },
  };
  const sensors: readonly (readonly [name: string, type: string, measure: () => Message])[] = [
    ["/lidar_high/scan", SCAN, () => oldScan],
    ["/lidar_low/scan", SCAN, () => scan(simulation, 12)],
    ["/ultrasonic/range", "sensor_msgs/msg/Range", () => ({ max_range: MAX_RANGE, range: castRay(simulation, 0) })],
    ["/odom", "nav_msgs/msg/Odometry", () => ({ pose: { pose: toPoseMessage(robot.pose) } })],
  ];
  node.open(sensors.map(([name, type]) => ({ kind: "publisher", name, type, latched: false })));
  let isTold = false;
  return () => {
    if (!isTold) world.onChange?.("The high-precision LiDAR's driver has hung, and repeats its last scan");
    isTold = true;
    for (const [topic, , measure] of sensors) {
      node.send({ kind: "publish", topic, message: { header: simulation.header("base_link"), ...measure() } });
    }
  };
};

function scan(simulation: Simulation, beams: number): Message {
  const stepRad = (2 * Math.PI) / beams;
  const ranges = Float32Array.from({ length: beams }, (_, beam) => castRay(simulation, beam * stepRad));
  return { angle_min: 0, angle_max: (beams - 1) * stepRad, angle_increment: stepRad, range_max: MAX_RANGE, ranges };
}

function castRay({ robot, world }: Simulation, angleRad: number): number {
  const ray = { ...robot.pose, yawRad: robot.pose.yawRad + angleRad };
  for (let metres = 0; metres < MAX_RANGE; metres += RAY_STEP) {
    if (world.contents(world.cellAt(compose(ray, { x: metres, y: 0, yawRad: 0 }))) !== "floor") return metres;
  }
  return Infinity;
}
