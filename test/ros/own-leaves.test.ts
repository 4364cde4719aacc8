import { describe, expect } from "vitest";
import { readText, shippedFile } from "../../src/app/files.js";
import { loadLeaves, SHIPPED_LEAF_FILES } from "../../src/app/leaf-catalog.js";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const LEAVES = `
Fibonacci:
  kind: action
  type: test_msgs/action/Fibonacci
  name: fibonacci
  inputs: { order: order }
  outputs: { numbers: result.sequence, so_far: feedback.sequence }
Exchange:
  kind: service
  type: test_msgs/srv/BasicTypes
  name: exchange
  inputs: { big: int64_value, text: string_value }
  outputs: { answer: int64_value }
  succeed_if: answer == 42
Announce:
  kind: publish
  type: geometry_msgs/msg/PoseStamped
  name: announced
  latched: true
  inputs: { x: pose.position.x }
PassOn:
  kind: publish
  type: std_msgs/msg/Int32MultiArray
  name: repeated
  latched: true
  inputs: { numbers: data }
`;

describe.concurrent("a user's leaves, with the installed types", () => {
  it("finds no mistake in the shipped leaf files", async () => {
    // The tests' ROS has no irobot_create_msgs.
    const leaves = SHIPPED_LEAF_FILES.filter((file) => !file.endsWith("create3.yaml"));
    expect((await loadLeaves({ leaves, plugin: [] })).diagnostics).toEqual([]);
  });

  it("runs a declared action, service and publishers, and a plugin from outside the package", async ({ rig }) => {
    const peer = rig.peer();
    const script = { duration: 0.3, feedback: { sequence: [1] }, result: { sequence: [1, 1, 2] } };
    await peer.serveAction("fibonacci", "test_msgs/action/Fibonacci", script);
    await peer.serveService("exchange", "test_msgs/srv/BasicTypes", { response: { int64_value: 42 } });
    await peer.stream("scan", "sensor_msgs/msg/LaserScan", { angle_increment: 0.1, ranges: [3, 4] });
    const bridge = rig.bridge({
      peer,
      tree: `<Sequence>
        <IsWayClear/> <Fibonacci order="3" numbers="{numbers}" so_far="{so_far}"/>
        <Exchange big="-5000000000" text="007"/> <Announce x="1.5"/> <PassOn numbers="{numbers}"/>
      </Sequence>`,
      parameters: {
        leaves: [rig.file("leaves.yaml", LEAVES)],
        plugins: [rig.file("plugin.mjs", readText(shippedFile("plugins/is-way-clear.mjs")))],
      },
    });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded" });
    expect((await peer.sees("fibonacci", "accepted")).goal).toEqual({ order: 3 });
    expect(peer.requests("exchange")).toMatchObject([{ int64_value: -5e9, string_value: "007" }]);
    await bridge.shows("blackboard", ({ values }) => values.so_far?.[0] === 1);
    const poses = await peer.echo("announced", "geometry_msgs/msg/PoseStamped", "latched");
    const lists = await peer.echo("repeated", "std_msgs/msg/Int32MultiArray", "latched");
    const { header, pose } = await until(() => poses[0]);
    expect([header.frame_id, pose.position.x, pose.orientation.w]).toEqual(["map", 1.5, 1]);
    expect(Math.abs(header.stamp.sec - Date.now() / 1000)).toBeLessThan(60);
    expect((await until(() => lists[0])).data).toEqual([1, 1, 2]);
  });

  it("reads a type's constants, names a topic by a port of its own, and publishes with its QoS", async ({ rig }) => {
    const leaves = rig.file(
      "leaves.yaml",
      `IsFull: { kind: topic, type: sensor_msgs/BatteryState, name: "{pack}/battery", qos: { reliability: best_effort },
  outputs: { status: power_supply_status }, succeed_if: status == POWER_SUPPLY_STATUS_FULL }
Report: { kind: publish, type: sensor_msgs/NavSatFix, name: fix, qos: { durability: transient_local },
  inputs: { status: status.status } }`,
    );
    const peer = rig.peer();
    await peer.stream("left/battery", "sensor_msgs/msg/BatteryState", { power_supply_status: 4 });
    const tree = '<Sequence><IsFull pack="left"/><Report status="STATUS_GBAS_FIX"/></Sequence>';
    expect(await rig.bridge({ peer, tree, parameters: { leaves } }).finishes()).toMatchObject({ state: "succeeded" });
    const fixes = await peer.echo("fix", "sensor_msgs/msg/NavSatFix", "latched");
    expect((await until(() => fixes[0])).status.status).toBe(2);
  });

  it("stops before any tick on a misspelt type and a misspelt field, naming both lines", async ({ rig }) => {
    const leaves = rig.file(
      "leaves.yaml",
      LEAVES.replace("order: order", "order: ordre").replace("BasicTypes", "Basic"),
    );
    const bridge = rig.bridge({ peer: rig.peer(), tree: "<AlwaysSuccess/>", parameters: { leaves } });
    await bridge.exited;
    expect(bridge.process.exitCode).toBe(2);
    expect(bridge.stderr).toMatch(/leaves.yaml:6:20: error.*did you mean "order".*leaves.yaml:10:9: error/s);
  });
});
