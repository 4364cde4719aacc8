import { fileURLToPath } from "node:url";
import { describe, expect } from "vitest";
import { Child } from "./support/child.js";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const DETOUR = '<NavigateDetour goal="5;0"/>';
const NAVIGATE = "nav2_msgs/action/NavigateToPose";
const EXECUTE = "btcpp_ros2_interfaces/action/ExecuteTree";

/** A node with a goal under way on a server in a process of its own, which the test may kill or freeze. */
async function driving(rig, { script = {}, tree = DETOUR, parameters = {} } = {}) {
  const [peer, server] = [rig.peer(), rig.peer()];
  await server.serveAction("navigate_to_pose", NAVIGATE, script);
  const bridge = rig.bridge({ peer, tree, parameters });
  await server.sees("navigate_to_pose", "accepted");
  await bridge.shows("goals", ({ goals }) => goals.some(({ state }) => state === "active"));
  return { peer, server, bridge };
}

/** Long enough for the server to have answered a probe, which is what lets its silence count. */
const probed = async (bridge) => {
  const { uptime } = await bridge.reaches("running");
  await bridge.shows("status", (status) => status.uptime > uptime + 1.5);
};

describe.concurrent("on real ROS", { timeout: 120_000 }, () => {
  it("a killed server fails its leaf before discovery notices, and a retry works after its restart", async ({
    rig,
  }) => {
    const { server, bridge } = await driving(rig);
    await probed(bridge);
    server.signal("SIGKILL");
    expect((await bridge.finishes()).reason).toMatchObject({
      code: "SERVER_LOST",
      message: expect.stringContaining("/navigate_to_pose stopped answering"),
    });
    await rig.peer().serveAction("navigate_to_pose", NAVIGATE, { duration: 0.5 });
    await bridge.shows("goals", ({ goals }) => goals[0].outcome === "unknown");
    const { message: run } = await bridge.trigger("start");
    await bridge.shows("status", (status) => status.run === run);
    expect((await bridge.finishes()).state).toBe("succeeded");
  });

  it("a frozen server's goal is cancelled when it thaws", async ({ rig }) => {
    const { server, bridge } = await driving(rig);
    await probed(bridge);
    server.signal("SIGSTOP");
    const { reason } = await bridge.finishes().finally(() => server.signal("SIGCONT"));
    expect(reason.code).toBe("SERVER_LOST");
    await bridge.shows("goals", ({ goals }) => goals[0].outcome === "canceled");
  });

  it("a refused cancel is reported by ~/stop, and by the exit code", async ({ rig }) => {
    const { bridge } = await driving(rig, { script: { cancel: "refuse" } });
    expect(await bridge.trigger("stop")).toMatchObject({ success: false, message: expect.stringContaining("refused") });
    bridge.signal("SIGTERM");
    expect(await bridge.exited).toBe(3);
    expect(bridge.stderr).toContain("the goal of NavigateDetour on /navigate_to_pose unconfirmed");
  });

  it("a dead server does not keep the node from exiting", async ({ rig }) => {
    const { server, bridge } = await driving(rig);
    server.signal("SIGKILL");
    bridge.signal("SIGINT");
    expect(await bridge.exited).toBe(3);
  });

  it("someone else's cancel is CANCELED", async ({ rig }) => {
    const { peer, bridge } = await driving(rig);
    await peer.call("navigate_to_pose/_action/cancel_goal", "action_msgs/srv/CancelGoal");
    expect((await bridge.finishes()).reason.code).toBe("CANCELED");
  });

  it("a restart after kill -9 cancels the old goal, even with another tree, and nobody else's", async ({ rig }) => {
    const { peer, server, bridge } = await driving(rig, { parameters: { guardian_timeout: 0 } });
    const ours = await server.sees("navigate_to_pose", "accepted");
    await peer.sendGoal("navigate_to_pose", NAVIGATE, {});
    bridge.signal("SIGKILL");
    await rig.bridge({ peer, tree: '<Sleep msec="600000"/>' }).logs("has ended (canceled)");
    await server.sees("navigate_to_pose", "canceled");
    expect(server.actionEvents.filter(({ what }) => what === "cancel").map(({ goalId }) => goalId)).toEqual([
      ours.goalId,
    ]);
  });

  it("a second node of the same name refuses to start", async ({ rig }) => {
    const { peer, bridge } = await driving(rig);
    const twin = rig.bridge({ peer, tree: DETOUR });
    expect(await twin.exited).toBe(2);
    expect(twin.stderr).toContain("Another /bt_bridge is running");
    expect(bridge.process.exitCode).toBe(null);
  });

  it("a single-threaded server that is silent for a 30 s goal is not taken for dead", async ({ rig }) => {
    rig.own(new Child("python3", [fileURLToPath(new URL("doubles/plain_server.py", import.meta.url)), "30"], rig.env));
    const bridge = rig.bridge({ peer: rig.peer(), tree: DETOUR, parameters: { on_finish: "exit" } });
    expect(await bridge.exited).toBe(0);
    expect(bridge.stderr).toContain("Run 1 succeeded");
  });

  it("200 goals whose accepts take up to 300 ms give no false failure", async ({ rig }) => {
    const peer = rig.peer();
    await peer.serveAction("navigate_to_pose", NAVIGATE, { duration: 0 });
    const bridge = rig.bridge({ peer, tree: `<Repeat num_cycles="200">${DETOUR}</Repeat>` });
    await bridge.output("status");
    for (let count = 1; count < 200; count += 10) {
      await peer.sees("navigate_to_pose", "accepted", count);
      await peer.scriptAction("navigate_to_pose", { accept_after: ((count * 37) % 301) / 1000 });
    }
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded", failures: [] });
    expect(peer.story("navigate_to_pose").filter((what) => what === "succeeded")).toHaveLength(200);
  });

  it("~/reload keeps the old tree if the new one is wrong, and otherwise cancels and swaps", async ({ rig }) => {
    const write = (body) =>
      rig.file("live.xml", `<root BTCPP_format="4"><BehaviorTree ID="M">${body}</BehaviorTree></root>`);
    const { server, bridge } = await driving(rig, { tree: write(DETOUR) });
    write("<Nonsense/>");
    expect(await bridge.trigger("reload")).toMatchObject({
      success: false,
      message: expect.stringContaining("live.xml:1:"),
    });
    expect(server.story("navigate_to_pose")).not.toContain("cancel");
    write('<Script code="swapped := 1"/>');
    await bridge.trigger("reload");
    await bridge.shows("blackboard", ({ values }) => values.swapped === 1);
    await server.sees("navigate_to_pose", "canceled");
  });

  it("~/execute starts, follows and cancels a run, and says why a tree cannot run", async ({ rig }) => {
    const peer = rig.peer();
    await peer.serveAction("navigate_to_pose", NAVIGATE, {});
    rig.bridge({ peer, tree: '<NavigateDetour goal="{goal}"/>', parameters: { autostart: false } });
    const execute = (goal) =>
      peer.sendGoal("bt_bridge/execute", EXECUTE, { target_tree: "Main", payload: '{"goal": "1;2"}', ...goal });

    const cancelled = await execute({});
    await until(() => cancelled.feedback.some(({ message }) => message === "running: NavigateDetour"));
    await peer.sees("navigate_to_pose", "accepted");
    await cancelled.cancel();
    expect((await cancelled.result()).status).toBe("canceled");
    expect(peer.story("navigate_to_pose").at(-1)).toBe("canceled");

    await peer.scriptAction("navigate_to_pose", { duration: 0.1 });
    expect(await (await execute({})).result()).toMatchObject({
      status: "succeeded",
      result: { node_status: { status: 2 } },
    });
    expect(await (await execute({ target_tree: "Mian" })).result()).toMatchObject({
      status: "aborted",
      result: { return_message: expect.stringContaining("Main") },
    });
  });
});
