import { describe, expect } from "vitest";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const parameters = { "blackboard.goal": "2;0" };
const DRIVEN = ["requested", "accepted", "succeeded"];

describe.concurrent("the navigation tree, against doubles of Nav2 in rclpy", () => {
  it("drives an open line as a dense path, and sends nothing to the navigator", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2();
    const bridge = rig.bridge({ peer, parameters });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded", failures: [] });
    expect([peer.story("follow_path"), peer.story("navigate_to_pose")]).toEqual([DRIVEN, []]);
    const { path } = (await peer.sees("follow_path", "accepted")).goal ?? {};
    expect(path.header.frame_id).toBe("map");
    expect(path.poses).toHaveLength(41);
    expect(path.poses.at(-1).pose.position).toEqual({ x: 2, y: 0, z: 0 });
  });

  it("takes the detour when the line is blocked, and sends nothing to the controller", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ blocked: true });
    const bridge = rig.bridge({ peer, parameters });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded", failures: [{ code: "PATH_BLOCKED" }] });
    expect([peer.story("follow_path"), peer.story("navigate_to_pose")]).toEqual([[], DRIVEN]);
  });

  it("cancels a line that is blocked mid-way, and sends the detour only once the robot has stopped", async ({
    rig,
  }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0.01 });
    await peer.scriptAction("follow_path", { cancel_after: 0.3 });
    const bridge = rig.bridge({ peer, parameters });
    await peer.sees("follow_path", "accepted");
    await peer.nav2({ blocked: true });
    await peer.sees("navigate_to_pose", "accepted");
    await peer.nav2({ speed: 2 });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded", failures: [{ code: "PATH_BLOCKED" }] });
    expect(peer.actionEvents.map(({ name, what }) => `${name} ${what}`)).toEqual([
      ...["requested", "accepted", "cancel", "canceled"].map((what) => `follow_path ${what}`),
      ...DRIVEN.map((what) => `navigate_to_pose ${what}`),
    ]);
  });

  it("stops for good when another client cancels the detour", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ blocked: true, speed: 0 });
    const bridge = rig.bridge({ peer, parameters });
    await peer.sees("navigate_to_pose", "accepted");
    // An empty request cancels every client's goals.
    await peer.call("navigate_to_pose/_action/cancel_goal", "action_msgs/srv/CancelGoal");
    await bridge.shows("status", ({ state, reason }) => state === "stopped" && reason.code === "CANCELED");
    expect(peer.story("navigate_to_pose")).toEqual(["requested", "accepted", "cancel", "canceled"]);
  });

  it("stops for good when another client takes the controller, and leaves its goal alone", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    const bridge = rig.bridge({ peer, parameters });
    await peer.sees("follow_path", "accepted");
    const path = { poses: [{ pose: { position: { x: -1 } } }] };
    await peer.sendGoal("follow_path", "nav2_msgs/action/FollowPath", { path });
    await bridge.shows("status", ({ state, reason }) => state === "stopped" && reason.code === "CANCELED");
    expect(peer.story("follow_path").sort()).toEqual(["aborted", "accepted", "accepted", "requested", "requested"]);
    expect(peer.story("navigate_to_pose")).toEqual([]);
  });

  it("waits and tries again when the detour fails, and passes on Nav2's code", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ blocked: true });
    await peer.scriptAction("navigate_to_pose", { duration: 0, outcome: "aborted", result: { error_code: 208 } });
    const bridge = rig.bridge({ peer, parameters });
    const gaveUp = await peer.sees("navigate_to_pose", "aborted");
    await peer.scriptAction("navigate_to_pose", { duration: null, outcome: "succeeded", result: {} });
    expect(await bridge.finishes()).toMatchObject({
      state: "succeeded",
      failures: [{ code: "PATH_BLOCKED" }, { code: "ABORTED", message: expect.stringContaining("208") }],
    });
    const again = await peer.sees("navigate_to_pose", "requested", 2);
    expect(again.atMs - gaveUp.atMs).toBeGreaterThanOrEqual(5000);
  });

  it("sends via poses to the other navigator", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2();
    const bridge = rig.bridge({ peer, tree: '<NavigateDetour goal="1;0" via="0.5;1"/>' });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded" });
    const poses = [{ pose: { position: { x: 0.5, y: 1 } } }, { pose: { position: { x: 1, y: 0 } } }];
    expect((await peer.sees("navigate_through_poses", "accepted")).goal).toMatchObject({
      poses: process.env.ROS_DISTRO === "jazzy" ? poses : { header: { frame_id: "map" }, goals: poses },
    });
    expect(peer.story("navigate_to_pose")).toEqual([]);
  });

  it("keeps a goal alive that follows a halted one on the same server", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    await peer.scriptAction("navigate_to_pose", { cancel_after: 0.3 });
    const tree = `<ReactiveFallback>
      <ReactiveSequence><ScriptCondition code="second"/><NavigateDetour goal="0;1"/></ReactiveSequence>
      <NavigateDetour goal="9;0"/>
    </ReactiveFallback>`;
    const bridge = rig.bridge({ peer, tree, parameters: { "blackboard.second": false } });
    await peer.sees("navigate_to_pose", "accepted");
    await bridge.send("set_blackboard", { second: true });
    await peer.sees("navigate_to_pose", "accepted", 2);
    await peer.nav2({ speed: 2 });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded" });
    expect(peer.story("navigate_to_pose")).toEqual(["requested", "accepted", "cancel", "canceled", ...DRIVEN]);
  });

  it("works in a namespace, and leaves the robot outside it alone", async ({ rig }) => {
    const [peer, outside] = [rig.peer("/robot1"), rig.peer()];
    await Promise.all([peer.nav2(), outside.nav2()]);
    const bridge = rig.bridge({ peer, parameters, rosArgs: ["-r", "/tf:=tf", "-r", "/tf_static:=tf_static"] });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded" });
    expect([peer.story("follow_path"), outside.actionEvents, outside.requests("is_path_valid")]).toEqual([
      DRIVEN,
      [],
      [],
    ]);
  });

  it.for([
    { late: "its servers", first: { servers: false }, later: { servers: true } },
    { late: "TF", first: { tf: false }, later: { tf: true } },
  ])("waits when it starts before $late, and then takes the direct route", async ({ first, later }, { rig }) => {
    const peer = rig.peer();
    await peer.nav2(first);
    const bridge = rig.bridge({ peer, parameters });
    // Until its own settling time is over, the node would not have moved anyway.
    await bridge.shows("status", ({ waiting_for }) => !waiting_for.join().includes("discovery"));
    await peer.nav2(later);
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded", failures: [] });
    expect([peer.story("follow_path"), peer.story("navigate_to_pose")]).toEqual([DRIVEN, []]);
  });

  it("sends nothing until the navigator is active", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ active: false });
    const bridge = rig.bridge({ peer, parameters: { ...parameters, wait_for_active: ["bt_navigator"] } });
    await until(() => peer.requests("bt_navigator/get_state").length >= 5);
    expect(JSON.stringify((await bridge.reaches("waiting")).waiting_for)).toContain("bt_navigator");
    await peer.nav2({ active: true });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded", failures: [] });
    expect(peer.story("follow_path")).toEqual(DRIVEN);
  });
});
