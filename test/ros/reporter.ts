import type { Reporter } from "vitest/node";

/** Keeps a green run from hiding ROS tests that did not run: it says so, and in CI a skipped one is a failure. */
export function rosReporter(): Reporter {
  return {
    onTestRunEnd(modules) {
      const ros = modules.filter((module) => module.project.name === "ros");
      if (ros.length === 0 && process.env.BT_BRIDGE_APP === undefined) {
        console.log("The ROS tests were skipped. Run them with: npm run test:ros");
      }
      const skipped = ros.flatMap((module) => [...module.children.allTests("skipped")]);
      if (process.env.CI === "true" && skipped.length > 0) {
        for (const test of skipped) console.error(`Skipped, which CI does not allow: ${test.fullName}`);
        process.exitCode = 1;
      }
    },
  };
}
