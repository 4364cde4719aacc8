import { describe, expect } from "vitest";
import { type BridgeOptions, it, type Rig } from "./support/rig.js";
import { until } from "./support/until.js";

const DRIVE = '<NavigateDetour goal="5;0"/>';
const CANCELLED = ["requested", "accepted", "cancel", "canceled"];

/** A node, and a robot that never arrives. */
async function start(rig: Rig, options: Omit<BridgeOptions, "peer"> = {}, script = {}) {
  const peer = rig.peer();
  await peer.nav2({ speed: 0 });
  await peer.scriptAction("navigate_to_pose", script);
  const bridge = rig.bridge({ peer, tree: DRIVE, ...options });
  return {
    peer,
    bridge,
    story: () => peer.story("navigate_to_pose"),
    sees: (what: Parameters<typeof peer.sees>[1]) => peer.sees("navigate_to_pose", what),
  };
}

describe.concurrent("a halt reaches an rclpy server as a cancel", () => {
  it("on ~/stop, which answers once the goal has ended and can be repeated", async ({ rig }) => {
    const { bridge, sees, story } = await start(rig, {}, { cancel_after: 0.5 });
    await sees("accepted");
    expect(await bridge.trigger("stop")).toMatchObject({ success: true });
    expect(story()).toEqual(CANCELLED);
    expect(await bridge.trigger("stop")).toMatchObject({ success: true });
    expect(await bridge.finishes()).toMatchObject({ state: "stopped", running: [] });
    await bridge.shows("goals", ({ goals }) => goals.length === 1 && goals[0].state === "closed");
    bridge.signal("SIGINT");
    expect([await bridge.exited, story()]).toEqual([0, CANCELLED]);
  });

  it("on a Timeout", async ({ rig }) => {
    const { bridge, sees, story } = await start(rig, {
      tree: `<Timeout msec="2000">${DRIVE}</Timeout>`,
      // So that slow discovery cannot use up the time.
      parameters: { wait_for_active: ["bt_navigator"] },
    });
    expect(await bridge.finishes()).toMatchObject({ state: "failed" });
    await sees("canceled");
    expect(story()).toEqual(CANCELLED);
  });

  const guarded = {
    tree: `<ReactiveSequence><ScriptCondition code="safe"/>${DRIVE}</ReactiveSequence>`,
    parameters: { "blackboard.safe": true },
  };

  it("when a reactive node's condition turns false", async ({ rig }) => {
    const { bridge, sees, story } = await start(rig, guarded);
    await sees("accepted");
    await bridge.send("set_blackboard", { safe: false });
    expect(await bridge.finishes()).toMatchObject({ state: "failed" });
    await sees("canceled");
    expect(story()).toEqual(CANCELLED);
  });

  it.for([1.5, 5])("when the goal is accepted %d s late, after the halt", async (seconds, { rig }) => {
    const { bridge, sees, story } = await start(rig, guarded, { accept_after: seconds });
    await sees("requested");
    await bridge.send("set_blackboard", { safe: false });
    await sees("canceled");
    expect(story()).toEqual(CANCELLED);
    await bridge.shows("goals", ({ goals }) => goals.length === 1 && goals[0].state === "closed");
  });

  it.for(["SIGINT", "SIGTERM", "SIGHUP"] as const)("on %s, before a clean exit", async (signal, { rig }) => {
    const { bridge, sees, story } = await start(rig, {}, { cancel_after: 0.5 });
    await sees("accepted");
    bridge.signal(signal);
    await sees("cancel");
    // Under ros2 launch one Ctrl-C arrives twice: from the terminal, and from launch.
    if (signal === "SIGINT") bridge.signal(signal);
    expect([await bridge.exited, story()]).toEqual([0, CANCELLED]);
  });

  it("and a server that refuses it is named by ~/stop, /diagnostics and the exit code", async ({ rig }) => {
    const { peer, bridge, sees } = await start(rig, {}, { cancel: "refuse" });
    const diagnostics = await peer.echo("/diagnostics", "diagnostic_msgs/msg/DiagnosticArray");
    await sees("accepted");
    expect(await bridge.trigger("stop")).toEqual({
      success: false,
      message: expect.stringMatching(/NavigateDetour.*navigate_to_pose|navigate_to_pose.*NavigateDetour/),
    });
    const errors = () => diagnostics.at(-1)?.status.filter(({ level }: { level: number }) => level === 2);
    expect(JSON.stringify(await until(() => errors()?.length && errors()))).toContain("navigate_to_pose");
    bridge.signal("SIGTERM");
    expect(await bridge.exited).toBe(3);
  });
});
