import { z } from "../../node-api.js";
import { defineInstantLeaf, fireOnce, isFalse, startsAfresh } from "./instant-leaf.js";

export const TimeExpired = defineInstantLeaf({
  id: "TimeExpired",
  kind: "condition",
  description: "Succeeds once each time that a period has passed since it started, or last succeeded.",
  inputs: { seconds: z.number().default(1).describe("ROS seconds") },
  memory: { sinceS: null as number | null },
  run({ seconds }, leaf) {
    const { memory } = leaf;
    const sinceS = startsAfresh(leaf) ? null : memory.sinceS;
    memory.sinceS = sinceS ?? leaf.elapsedS;
    if (!leaf.isDue(memory.sinceS + seconds) || sinceS === null) return isFalse(`Less than ${seconds} s have passed.`);
    memory.sinceS = leaf.elapsedS;
    return fireOnce(leaf);
  },
});
