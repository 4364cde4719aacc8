import { z } from "zod";
import { defineHostedLeaf } from "../nodes/define-leaf.js";
import type { Steps } from "../nodes/leaf.js";
import { createDetour, detourPorts } from "./navigate-detour.js";
import { progressPorts } from "./navigation-ports.js";

export const WaitAndRetry = defineHostedLeaf({
  id: "WaitAndRetry",
  description: "Waits for the way to clear, then navigates as NavigateDetour does.",
  inputs: { ...detourPorts, wait_duration: z.number().nonnegative().default(5).describe("ROS seconds to wait") },
  outputs: progressPorts,
  create(leaf) {
    const detour = createDetour(leaf);
    return function* (): Steps {
      const untilS = leaf.nowS + leaf.read().wait_duration;
      while (leaf.nowS < untilS) yield;
      return yield* detour();
    };
  },
});
