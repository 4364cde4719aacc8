import { posePort, z } from "../node-api.js";

export const goalPort = posePort.meta({ typeName: "pose", description: "Where to go: x;y, x;y;yaw or a PoseStamped" });

export const progressPorts = { distance_remaining: z.number().describe("Metres left to drive") };

/** To the millimetre, so that noise in a still robot's pose is not news. */
export function progress(metres: number): { distance_remaining: number } {
  return { distance_remaining: Math.round(metres * 1000) / 1000 };
}
