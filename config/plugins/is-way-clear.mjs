// An example plugin. Copy it anywhere, and name it with --plugin or in the parameter "plugins".
import { defineTopicLeaf, z } from "bt-bridge";

/** The nearest echo within a cone about straight ahead. A beam that is NaN says nothing, and nor does a blind cone. */
function nearestAhead({ ranges, angle_min, angle_increment }, coneRad) {
  const ahead = Array.from(ranges).filter(
    (range, beam) => !Number.isNaN(range) && Math.cos(angle_min + beam * angle_increment) >= Math.cos(coneRad / 2),
  );
  return ahead.length > 0 ? Math.min(...ahead) : undefined;
}

export const IsWayClear = defineTopicLeaf({
  id: "IsWayClear",
  description: "Succeeds while a fresh scan shows nothing close ahead.",
  message: { type: "sensor_msgs/msg/LaserScan" },
  topic: "scan",
  maxAgeS: 0.5,
  inputs: {
    distance: z.number().positive().default(0.5).describe("Metres that must be free"),
    cone: z.number().positive().default(1).describe("The width of the cone ahead, in radians"),
  },
  succeedIf(scan, { distance, cone }) {
    const nearest = nearestAhead(scan, cone);
    if (nearest === undefined) return "no beam ahead has a reading";
    return nearest >= distance || `something is ${nearest.toFixed(2)} m ahead`;
  },
});
