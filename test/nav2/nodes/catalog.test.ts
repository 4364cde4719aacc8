import { describe, expect, it } from "vitest";
import { leafSource } from "../../../src/app/leaf-catalog.js";
import { inspectSpec } from "../../../src/check/load-spec.js";
import { nav2Leaves } from "../../../src/nav2/nodes/leaves.js";
import { document } from "../../runtime/harness.js";

describe("Nav2's nodes among the others", () => {
  it("give way to a user's leaf with the same ID", async () => {
    const read = () => "DockRobot: { kind: action, type: my_msgs/action/Dock, name: dock, description: Mine }";
    const source = await leafSource({ leaves: ["mine.yaml"], plugin: [] });
    const { leaves } = source({ files: { read, packageShare: () => undefined }, describe: () => undefined });
    expect(leaves.filter(({ id }) => id === "DockRobot")).toMatchObject([{ description: "Mine" }]);
  });

  it.each(['IsBatteryLow min_battery="0.2"', "IsStuck", "IsStopped", "CheckStopStatus", "IsWithinPathTrackingBounds"])(
    "check warns that %s takes silence for good news",
    (tag) => {
      const { diagnostics } = inspectSpec(document(`<${tag}/>`), { models: nav2Leaves });
      expect(diagnostics).toMatchObject([{ severity: "warning", code: "node-warning" }]);
    },
  );
});
