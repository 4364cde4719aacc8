import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serve, startNode } from "./harness.js";

describe("~/stop", () => {
  it("does not vouch for a robot that a restarted node has never seen", () => {
    const node = startNode("<Drive/>", { settleMs: 3000, parameters: { autostart: false } });
    node.graph.advance(12_000);
    const reply = node.call("stop");
    expect(reply.success).toBe(false);
    expect(reply.message).toContain("No server for /drive has been seen");
    expect(reply.message).not.toContain("Every goal has ended");
    node.shutDown();
    expect(node.logs("warn").join()).toContain("No server for /drive has been seen");
  });

  it("names the one server that it has not seen, and claims everything once it has", () => {
    const node = startNode("<Sequence><Drive/><Dock/></Sequence>");
    serve(node.graph, "/drive");
    node.graph.advance(500);
    const first = node.call("stop");
    node.until(() => first.message);
    expect(first).toEqual({ success: true, message: expect.stringContaining("No server for /dock has been seen") });
    serve(node.graph, "/dock");
    node.graph.advance(500);
    expect(node.call("stop")).toEqual({ success: true, message: "Stopped. Every goal has ended." });
  });
});

describe("accept_timeout", () => {
  it.each([
    [{}, "failed"],
    [{ accept_timeout: 4 }, "succeeded"],
  ])("%j with a server that takes 3 s to accept: %s", (parameters, state) => {
    const node = startNode("<Drive/>", { parameters });
    serve(node.graph, "/drive", { acceptAfterMs: 3000, durationMs: 100 });
    node.graph.advance(5000);
    expect(node.runtime.status.state).toBe(state);
  });

  it("does not delay the report of a cancel", () => {
    const node = startNode("<Drive/>", { parameters: { accept_timeout: 60 } });
    serve(node.graph, "/drive", { acceptAfterMs: Infinity });
    node.graph.advance(1000);
    node.call("stop");
    expect(node.untilState("stopped")).toBeLessThan(2100);
    expect(node.runtime.link.ledger.openGoals).toMatchObject([{ state: "unconfirmed" }]);
  });
});

describe("~/execute", () => {
  const server = "/bt_bridge/execute";
  const [A, B] = ["a".repeat(32), "b".repeat(32)];

  function start(script, xml = "<Drive/>") {
    const graph = new MemoryGraph();
    const transport = graph.node("/bt_bridge");
    transport.describe = (name) => (name.includes("ExecuteTree") ? { name, fields: [] } : undefined);
    const node = startNode(xml, { graph, transport, parameters: { autostart: false } });
    const drive = serve(graph, "/drive", script);
    const client = graph.node("/client");
    client.open([{ kind: "actionClient", name: server, type: "btcpp_ros2_interfaces/action/ExecuteTree" }]);
    client.listen(() => {});
    graph.advance(200);
    return {
      node,
      drive,
      execute(goalId, goal = {}, ms = 500) {
        client.send({ kind: "sendGoal", server, goalId, goal });
        graph.advance(ms);
      },
      cancel(goalId) {
        client.send({ kind: "cancelGoal", server, goalId, requestId: 0 });
        graph.advance(20);
      },
      resultOf(id) {
        const find = () => node.commands("finishGoal").find(({ goalId }) => goalId === id);
        node.until(find);
        const { status, result } = find();
        return [status, result.node_status.status, result.return_message];
      },
    };
  }

  it.each([
    ["succeeded", 2, "The tree succeeded."],
    ["aborted", 3, "Drive: ABORTED: /drive aborted the goal."],
  ])("tells that the tree's goal has %s, with feedback on the way", (outcome, status, message) => {
    const { node, execute, resultOf } = start({ durationMs: 1000, outcome });
    execute(A, { payload: '{"speed": 2}' });
    expect(resultOf(A)).toEqual([outcome, status, message]);
    expect(node.get("speed")).toBe(2);
    expect(node.commands("sendFeedback").map(({ feedback }) => feedback.message)).toContain("running: Drive");
  });

  it("aborts a goal for a tree that is not there, and leaves the run alone", () => {
    const { node, execute, resultOf } = start({});
    execute(A);
    execute(B, { target_tree: "Nope" });
    expect(resultOf(B)).toEqual(["aborted", 0, expect.stringContaining("Nope")]);
    expect(node.runtime.status.state).toBe("running");
  });

  it("answers a cancel only once the robot has stopped, though another goal has come", () => {
    const { drive, execute, cancel, resultOf } = start({ cancelAfterMs: 1500 });
    execute(A);
    cancel(A);
    execute(B, {}, 20);
    expect(resultOf(A)[0]).toBe("canceled");
    expect(drive.seen[0].status).toBe("canceled");
  });

  it("does not say canceled when the server refuses", () => {
    const { execute, cancel, resultOf } = start({ cancel: "refuse" });
    execute(A);
    cancel(A);
    expect(resultOf(A)).toEqual(["aborted", 0, expect.stringContaining("the goal of Drive on /drive is unconfirmed")]);
  });
});
