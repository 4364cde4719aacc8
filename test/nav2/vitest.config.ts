import { defineConfig } from "vitest/config";

export const onRobot = {
  include: ["test/nav2/*.robot.ts"],
  fileParallelism: false,
  // After a failure nobody knows where the robot is.
  bail: 1,
  reporters: ["verbose"],
  // The tests have deadlines of their own, in ROS time.
  testTimeout: 0,
  hookTimeout: 0,
};

export default defineConfig({ test: onRobot });
