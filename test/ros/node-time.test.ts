import { describe, expect } from "vitest";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const parameters = { use_sim_time: true, "blackboard.goal": "1;0" };

describe.concurrent("on simulated time", () => {
  it.for([
    { kind: "best-effort", reliable: false },
    { kind: "reliable", reliable: true },
  ])("navigates with a $kind /clock", async ({ reliable }, { rig }) => {
    const peer = rig.peer();
    await peer.clock({ reliable });
    await peer.nav2();
    const status = await rig.bridge({ peer, parameters }).finishes();
    expect(status).toMatchObject({ state: "succeeded", failures: [] });
    expect(status.stamp).toBeGreaterThan(1000);
    expect(status.stamp).toBeLessThan(1100);
  });

  it("counts a Timeout in simulated seconds: not from the first sample, and not in a pause", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0, tf: false });
    const tree = '<Timeout msec="5000"><NavigateDetour goal="5;0"/></Timeout>';
    const bridge = rig.bridge({ peer, tree, parameters });
    const statuses = await bridge.output("status");
    await bridge.logs("/clock");
    expect(await bridge.shows("status", () => true)).toMatchObject({ tick: 0 });
    await peer.clock({ rate: 0.2 });
    await peer.sees("navigate_to_pose", "accepted");
    const pausedAtSec = await peer.clock({ rate: 0 });
    const pausedAtMs = Date.now();
    const heard = statuses.length;
    await until(() => Date.now() - pausedAtMs > 5500 && statuses.length > heard + 2);
    expect([statuses.at(-1)?.state, peer.story("navigate_to_pose")]).toEqual(["running", ["requested", "accepted"]]);
    await peer.clock({ rate: 10 });
    await peer.sees("navigate_to_pose", "canceled");
    const { state, stamp } = await bridge.finishes();
    expect(state).toBe("failed");
    expect(stamp).toBeGreaterThanOrEqual(1005);
    expect(pausedAtSec).toBeLessThan(1005);
  });

  it("still cancels on ~/stop while the simulator is paused", async ({ rig }) => {
    const peer = rig.peer();
    await peer.clock();
    await peer.nav2({ speed: 0 });
    const bridge = rig.bridge({ peer, parameters });
    await peer.sees("follow_path", "accepted");
    await peer.clock({ rate: 0 });
    expect(await bridge.trigger("stop")).toMatchObject({ success: true });
    expect(peer.story("follow_path")).toEqual(["requested", "accepted", "cancel", "canceled"]);
    expect(await bridge.finishes()).toMatchObject({ state: "stopped" });
  });

  it("halts the run when time jumps back", async ({ rig }) => {
    const peer = rig.peer();
    await peer.clock();
    await peer.nav2({ speed: 0 });
    const bridge = rig.bridge({ peer, parameters });
    await peer.sees("follow_path", "accepted");
    await peer.clock({ jump_to: 1 });
    await peer.sees("follow_path", "canceled");
    expect((await bridge.finishes()).reason.message).toMatch(/back/);
    expect(peer.story("navigate_to_pose")).toEqual([]);
  });
});
