import { ScriptedServer } from "../../adapters/memory/scripted-server.js";
import type { Equipment } from "../simulation.js";

const FIX_FROM_SEC = 5;
const CRUISE_SPEED = 0.6;
const METRES_PER_DEGREE = 111_320;
const [NO_FIX, FIX] = [-1, 0];

/** A robot that rolls out of a tunnel: a GPS receiver that has no fix at first, and a visual odometry server. */
export const gps: Equipment = (simulation) => {
  const { graph, node, robot, world } = simulation;
  node.open([{ kind: "publisher", name: "/gps/fix", type: "sensor_msgs/msg/NavSatFix", latched: false }]);
  const odometry = new ScriptedServer(graph, { name: "/visual_odometry", type: "nav2_msgs/action/Wait" });
  let hadFix = false;
  return () => {
    const hasFix = world.timeSec >= FIX_FROM_SEC;
    if (hasFix && !hadFix) world.onChange?.("The robot leaves the tunnel, and GPS has a fix");
    hadFix = hasFix;
    const { x, y } = robot.pose;
    const position = hasFix && { latitude: y / METRES_PER_DEGREE, longitude: x / METRES_PER_DEGREE };
    const message = { header: simulation.header("gps"), status: { status: hasFix ? FIX : NO_FIX }, ...position };
    node.send({ kind: "publish", topic: "/gps/fix", message });
    // It moves only while something tells it where it is.
    if (hasFix || odometry.live.length > 0) robot.drive(CRUISE_SPEED, 0);
  };
};
