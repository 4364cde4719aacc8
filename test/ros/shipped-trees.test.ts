import { describe, expect } from "vitest";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const SCAN = "sensor_msgs/msg/LaserScan";
const BATTERY = "sensor_msgs/msg/BatteryState";
const CANCELLED = ["requested", "accepted", "cancel", "canceled"];

describe.concurrent("the shipped trees, against doubles in rclpy", () => {
  it("cancels visual odometry when the GPS fix returns", async ({ rig }) => {
    const peer = rig.peer();
    const gps = (status) => peer.stream("gps/fix", "sensor_msgs/msg/NavSatFix", { status: { status }, latitude: 48.5 });
    await peer.serveAction("visual_odometry", "nav2_msgs/action/Wait");
    await gps(-1);
    const bridge = rig.bridge({ peer, tree: "localise.xml" });
    expect((await peer.sees("visual_odometry", "accepted")).goal).toEqual({ time: { sec: 600, nanosec: 0 } });
    await gps(0);
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded", failures: [{ code: "CONDITION_FALSE" }] });
    expect(peer.story("visual_odometry")).toEqual(CANCELLED);
    await bridge.shows("blackboard", ({ values }) => values.latitude === 48.5);
  });

  it("passes over a sensor whose data is stale, whatever its publisher's QoS", async ({ rig }) => {
    const peer = rig.peer();
    const stamp = { sec: Math.floor(Date.now() / 1000) - 60 };
    await peer.publish("lidar_high/scan", SCAN, { header: { stamp } }, "latched");
    await peer.stream("lidar_low/scan", SCAN, { ranges: [1, 2] }, "best_effort");
    await peer.stream("ultrasonic/range", "sensor_msgs/msg/Range", { range: 1 }, "reliable");
    await peer.stream("odom", "nav_msgs/msg/Odometry", {});
    const bridge = rig.bridge({ peer, tree: "choose_sensor.xml" });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded", failures: [{ code: "STALE" }] });
    await bridge.shows("blackboard", ({ values }) => values.sensor === "low_precision_lidar");

    await peer.stream("lidar_low/scan", SCAN, null);
    await until(async () => {
      await bridge.trigger("start");
      return (await bridge.output("blackboard")).at(-1)?.values.sensor === "ultrasonic";
    });
    await bridge.shows("status", ({ failures }) => failures.map(({ code }) => code).join() === "STALE,STALE");
  });

  it("asks for no help when it recovers alone, and else asks, stops the base and fails", async ({ rig }) => {
    const peer = rig.peer();
    await peer.serveAction("backup", "nav2_msgs/action/BackUp", { duration: 0.2 });
    await peer.serveService("request_assistance", "std_srvs/srv/Trigger", { response: { success: true } });
    const velocities = await peer.echo("cmd_vel", "geometry_msgs/msg/Twist");
    const diagnostics = await peer.echo("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray");
    const bridge = rig.bridge({ peer, tree: "recover.xml" });
    const ends = (run) =>
      bridge.shows("status", (status) => status.run === run && /succeeded|failed/.test(status.state));
    expect(await ends("1")).toMatchObject({ state: "succeeded", failures: [] });
    const { goal } = await peer.sees("backup", "accepted");
    expect(goal).toMatchObject({ target: { x: 0.3 }, time_allowance: { sec: 10 } });
    expect(peer.requests("request_assistance")).toEqual([]);

    await peer.scriptAction("backup", { outcome: "aborted" });
    await bridge.trigger("start");
    expect(await ends("2")).toMatchObject({ state: "succeeded", failures: [{ code: "ABORTED" }] });
    expect([peer.requests("request_assistance").length, velocities]).toEqual([1, []]);

    await peer.scriptService("request_assistance", { response: { success: false } });
    await bridge.trigger("start");
    expect(await ends("3")).toMatchObject({ state: "failed", reason: { code: "SAFE_MODE" } });
    expect(await until(() => velocities[0])).toEqual({ linear: { x: 0, y: 0, z: 0 }, angular: { x: 0, y: 0, z: 0 } });
    const raised = await until(() =>
      diagnostics.flatMap(({ status }) => status).find(({ name }) => /safe mode/.test(name)),
    );
    expect(raised.level).toBe(2);
  });

  it("stops a base that takes TwistStamped, as a Jazzy TurtleBot does, and says when none listens", async ({ rig }) => {
    const peer = rig.peer();
    const velocities = await peer.echo("cmd_vel", "geometry_msgs/msg/TwistStamped", "best_effort");
    const tree =
      '<Delay delay_msec="2000"><Fallback><EnterSafeMode/><EnterSafeMode topic_name="nobody"/></Fallback></Delay>';
    const bridge = rig.bridge({ peer, tree });
    const { failures } = await bridge.finishes();
    expect(failures.map(({ message }) => message)).toEqual([
      expect.stringContaining("has stopped"),
      expect.stringContaining("nothing subscribes to nobody"),
    ]);
    expect(await until(() => velocities[0])).toMatchObject({
      header: { frame_id: "base_link" },
      twist: { linear: { x: 0 } },
    });
  });

  it("docks on a low battery, and then resumes the patrol at the waypoint that it had not reached", async ({ rig }) => {
    const peer = rig.peer();
    await peer.serveAction("navigate_to_pose", "nav2_msgs/action/NavigateToPose");
    await peer.serveAction("dock_robot", "nav2_msgs/action/DockRobot", { duration: 0.1 });
    await peer.serveAction("undock_robot", "nav2_msgs/action/UndockRobot", { duration: 0.1 });
    await peer.stream("battery_state", BATTERY, { percentage: 0.2 });
    const parameters = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`blackboard.waypoint_${n}`, `${n};0`]));
    const bridge = rig.bridge({ peer, tree: "patrol.xml", parameters });
    await peer.sees("navigate_to_pose", "accepted");
    await peer.stream("battery_state", BATTERY, { percentage: 0.19 });
    await peer.sees("dock_robot", "succeeded");
    expect([peer.story("navigate_to_pose"), peer.story("undock_robot")]).toEqual([CANCELLED, []]);
    await peer.scriptAction("navigate_to_pose", { duration: 0.1 });
    await peer.stream("battery_state", BATTERY, { percentage: 0.9 });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded" });
    const goals = peer.actionEvents.flatMap(({ name, goal }) => (goal ? [goal.pose?.pose.position.x ?? name] : []));
    expect(goals).toEqual([1, "dock_robot", "undock_robot", 1, 2, 3, 4, 5, 6]);
  });
});
