import { defineConfig } from "vitest/config";
import { onRobot } from "../nav2/vitest.config.js";
import { GOAL, START } from "./support/room.js";

export default defineConfig({
  test: {
    ...onRobot,
    include: ["test/gazebo/*.robot.ts", ...onRobot.include],
    globalSetup: "test/gazebo/support/start-simulation.ts",
    env: {
      NAV2_ENDS: JSON.stringify([START, GOAL]),
      NAV2_SIM_TIME: "true",
      // On the double they prove only that the test itself works.
      ...(process.env.GAZEBO_NAVIGATION === "double" && { NAV2_HAND_OVERS: "3" }),
    },
  },
});
