import { describe, expect } from "vitest";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const goalAt = (x: number) => ({ header: { frame_id: "map" }, pose: { position: { x } } });

describe.concurrent("the node's topics and services, used from rclpy", () => {
  it("gives a subscriber that comes after the run its blackboard, status and goals", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ blocked: true });
    const bridge = rig.bridge({ peer, parameters: { "blackboard.goal": "1;0" } });
    await bridge.finishes();
    const late = rig.peer();
    const [blackboard, goals] = await Promise.all(
      ["blackboard", "goals"].map(async (topic) => {
        const messages = await late.echo(`bt_bridge/${topic}`, "std_msgs/msg/String", "latched");
        return JSON.parse((await until(() => messages.at(-1))).data);
      }),
    );
    expect(blackboard).toMatchObject({ v: 1, values: { goal: "1;0", direct_error: "PATH_BLOCKED", detour_error: "" } });
    expect(goals.goals).toMatchObject([{ server: "/navigate_to_pose", state: "closed", outcome: "succeeded" }]);
  });

  it("starts a run for a pose on ~/goal_pose, and halts it for the next", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    const bridge = rig.bridge({ peer, parameters: { autostart: false } });
    await bridge.reaches("idle");
    await peer.publish("bt_bridge/goal_pose", "geometry_msgs/msg/PoseStamped", goalAt(3));
    await peer.sees("follow_path", "accepted");
    await peer.publish("bt_bridge/goal_pose", "geometry_msgs/msg/PoseStamped", goalAt(1));
    const { goal } = await peer.sees("follow_path", "accepted", 2);
    expect(goal?.path.poses.at(-1).pose.position.x).toBe(1);
    await peer.nav2({ speed: 2 });
    await bridge.reaches("succeeded");
    expect(peer.story("follow_path").join(" ")).toBe("requested accepted cancel canceled requested accepted succeeded");
  });

  it("writes values and starts a run on ~/run, and streams its events", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2();
    const bridge = rig.bridge({ peer, parameters: { autostart: false } });
    const batches = await bridge.output("events");
    await bridge.reaches("idle");
    await bridge.send("run", { id: "errand-7", values: { goal: "1;0" } });
    expect(await bridge.finishes()).toMatchObject({ run: "errand-7", state: "succeeded" });
    await until(() => JSON.stringify(batches).includes("SUCCESS"));
    expect(batches.map(({ run }) => run)).toEqual(batches.map(() => "errand-7"));
    expect(JSON.stringify(batches)).not.toContain("NavigateDetour");
  });

  it("answers ~/start with the run's id, refuses a second, and plots what ~/set_blackboard writes", async ({ rig }) => {
    const peer = rig.peer();
    const parameters = { autostart: false, "blackboard.level": 1, plot_keys: ["level"] };
    const tree = '<KeepRunningUntilFailure><ScriptCondition code="level > 0"/></KeepRunningUntilFailure>';
    const bridge = rig.bridge({ peer, tree, parameters });
    const plotted = await peer.echo("bt_bridge/values/level", "std_msgs/msg/Float64");
    const started = await bridge.trigger("start");
    expect(started).toEqual({ success: true, message: (await bridge.reaches("running")).run });
    expect(await bridge.trigger("start")).toMatchObject({ success: false });
    await bridge.send("set_blackboard", { level: -2.5 });
    expect(await bridge.finishes()).toMatchObject({ state: "failed" });
    await bridge.shows("blackboard", ({ values }) => values.level === -2.5);
    await until(() => plotted.at(-1)?.data === -2.5);
  });

  it("warns on /rosout of input that it cannot use, and carries on", async ({ rig }) => {
    const peer = rig.peer();
    const bridge = rig.bridge({ peer, tree: "<AlwaysSuccess/>", parameters: { autostart: false } });
    const log = await peer.echo("/rosout", "rcl_interfaces/msg/Log", "latched");
    await bridge.reaches("idle");
    await peer.publish("bt_bridge/run", "std_msgs/msg/String", { data: "{goal: oops" });
    await peer.publish("bt_bridge/goal_pose", "geometry_msgs/msg/PoseStamped", goalAt(1));
    for (const word of ["JSON", "goal_pose"]) {
      expect(await until(() => log.find(({ msg }) => msg.includes(word)))).toMatchObject({
        name: "bt_bridge",
        level: 30,
      });
    }
    expect(await bridge.trigger("start")).toMatchObject({ success: true });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded" });
  });

  it("names an absent server on /diagnostics", async ({ rig }) => {
    const peer = rig.peer();
    const bridge = rig.bridge({ peer, tree: '<NavigateDetour goal="1;0"/>' });
    const diagnostics = await peer.echo("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray");
    expect(await bridge.finishes()).toMatchObject({ state: "failed", reason: { code: "SERVER_ABSENT" } });
    const troubles = () => diagnostics.at(-1)?.status.filter(({ level }: { level: number }) => level > 0) ?? [];
    await until(() => JSON.stringify(troubles()).includes("/navigate_to_pose"));
  });
});
