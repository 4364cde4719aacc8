import { defineConfig } from "vitest/config";
import { rosReporter } from "./test/ros/reporter.js";

export default defineConfig({
  test: {
    reporters: ["default", rosReporter()],
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/ros/**"],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        test: {
          name: "ros",
          include: ["test/ros/**/*.test.ts"],
          // The files share one ROS graph, and discovery alone can take seconds.
          fileParallelism: false,
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
    ],
  },
});
