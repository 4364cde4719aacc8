import { describe, expect, it } from "vitest";
import { document } from "../../runtime/harness.js";
import { startNavigator } from "./support.js";

describe("the navigator's life cycle", () => {
  it("goes through the standard states, by id or by label, and refuses any other step", async () => {
    const { call, transition, state } = await startNavigator({ active: false });
    const byId = (id) => call("change_state", { transition: { id, label: "" } });
    expect([transition("activate").success, byId(99).success, state()]).toEqual([false, false, "unconfigured"]);
    expect([1, 3, 4, 2, 1].map((id) => byId(id).success && state()).join(" ")).toBe(
      "inactive active inactive unconfigured inactive",
    );
    const { available_transitions } = call("get_available_transitions");
    expect(available_transitions.map(({ transition }) => transition.label)).toEqual([
      "cleanup",
      "activate",
      "shutdown",
    ]);
    expect([transition("shutdown").success, state()]).toEqual([true, "finalized"]);
  });

  it("moves nothing while it is inactive", async () => {
    const files = { "plain.xml": document("<Spin/>") };
    const { graph, nav2, goTo, call } = await startNavigator({ active: false, files });
    expect(goTo(1).ended().status).toBe("rejected");
    call("start");
    graph.advance(500);
    expect(nav2.story).toEqual([]);
  });

  it("answers activate once goals may leave, and bonds at that moment", async () => {
    const { graph, transition, state, heard, until } = await startNavigator({ active: false, settleMs: 3000 });
    transition("configure");
    const reply = transition("activate");
    graph.advance(2500);
    expect([reply.success, state(), heard["/bond"]]).toEqual([undefined, "activating", []]);
    until(() => reply.success);
    graph.advance(1020);
    expect(heard["/bond"]).toHaveLength(11);
    expect(heard["/bond"][0]).toMatchObject({ id: "bt_navigator", active: true });
  });

  it("keeps the bond while simulated time is paused", async () => {
    const { graph, heard } = await startNavigator({ parameters: { use_sim_time: true } });
    graph.clock.pause();
    graph.advance(5000);
    expect(heard["/bond"].length).toBeGreaterThanOrEqual(50);
  });

  it("has no bond with a period of 0", async () => {
    const { graph, heard } = await startNavigator({ parameters: { bond_heartbeat_period: 0 } });
    graph.advance(500);
    expect(heard["/bond"]).toEqual([]);
  });

  it("stops the robot before it answers deactivate, breaks the bond, and can be activated again", async () => {
    const { graph, nav2, goTo, transition, heard, until } = await startNavigator();
    nav2.follow = () => ({ cancelAfterMs: 400 });
    const goal = goTo(9);
    graph.advance(500);
    const reply = transition("deactivate");
    until(() => reply.success);
    expect(nav2.controller.seen[0].status).toBe("canceled");
    expect(reply.atMs).toBeGreaterThan(nav2.controller.seen[0].endedAtMs);
    expect(goal.ended()).toMatchObject({ status: "aborted", error_msg: expect.stringContaining("deactivated") });
    const broken = heard["/bond"].at(-1);
    expect(broken.active).toBe(false);
    transition("activate");
    expect(goTo(1).ended().status).toBe("succeeded");
    expect(heard["/bond"].at(-1).instance_id).not.toBe(broken.instance_id);
  });

  it("stays inactive if a default tree has since been broken", async () => {
    const { files, transition, state, logs } = await startNavigator();
    transition("deactivate");
    files["through.xml"] = document("<Spinn/>");
    expect([transition("activate").success, state()]).toEqual([false, "inactive"]);
    expect(logs.join()).toContain("Spinn");
  });

  it("activates itself with autostart_node", async () => {
    const { state } = await startNavigator({ active: false, parameters: { autostart_node: true } });
    expect(state()).toBe("active");
  });

  it("ends its goal, its drive and its bond at exit", async () => {
    const { graph, nav2, runtime, goTo, heard } = await startNavigator();
    const goal = goTo(9);
    graph.advance(500);
    runtime.step({ kind: "shutdown", cause: "SIGINT.", exitCode: 0 });
    expect([goal.ended().status, nav2.liveGoals(), heard["/bond"].at(-1).active]).toEqual(["aborted", [], false]);
  });

  it("does not start with a default tree that would call its own server", async () => {
    const files = { "through.xml": document(`<NavigateDetour goal="1;2"/>`) };
    await expect(startNavigator({ files })).rejects.toThrow("through.xml sends goals to /navigate_to_pose");
  });
});
