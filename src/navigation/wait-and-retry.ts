import { defineLeaf, type Steps, z } from "../node-api.js";
import { createDetour, detourMemory, detourPorts } from "./navigate-detour.js";
import { progressPorts } from "./navigation-ports.js";

export const WaitAndRetry = defineLeaf({
  id: "WaitAndRetry",
  description: "Waits for the way to clear, then navigates as NavigateDetour does.",
  inputs: { ...detourPorts, wait_duration: z.number().nonnegative().default(5).describe("ROS seconds to wait") },
  outputs: progressPorts,
  memory: detourMemory,
  create(leaf) {
    const detour = createDetour(leaf);
    return function* (): Steps {
      if (!leaf.isResumed) leaf.memory.poses = [];
      const untilS = leaf.startedS + leaf.read().wait_duration;
      while (!leaf.isDue(untilS)) yield;
      return yield* detour();
    };
  },
});
