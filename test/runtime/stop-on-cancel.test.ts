import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { serve, startNode } from "./harness.js";

const MARKED = '<Fallback _stopOnCancel="true"><Drive/><Sequence><Sleep msec="5000"/><Drive/></Sequence></Fallback>';
const THEIRS = "e".repeat(32);

/** A tree that drives on `/drive`, which like Nav2's servers runs one goal at a time, and a second client of it. */
function driving(xml, { link, script = {}, parameters } = {}) {
  const graph = new MemoryGraph({ link });
  const server = serve(graph, "/drive", script, { singleGoal: true });
  const dock = serve(graph, "/dock", { durationMs: 1000 });
  const node = startNode(xml, { graph, parameters });
  const other = graph.node("/operator");
  other.open([{ kind: "actionClient", name: "/drive", type: "test_msgs/action/Fibonacci" }]);
  other.listen(() => {});
  graph.advance(500);
  const acts = {
    cancels: () => other.send({ kind: "cancelGoal", server: "/drive", goalId: server.live[0].goalId, requestId: 0 }),
    "sends a goal": () => other.send({ kind: "sendGoal", server: "/drive", goalId: THEIRS, goal: {} }),
  };
  return { graph, server, dock, node, acts };
}

describe("under _stopOnCancel", () => {
  const slowStatus = ({ kind }) => (kind === "status" ? 150 : 1);

  it.each([
    ["cancels", "cancelled the goal of Fallback/Drive on /drive", undefined],
    ["cancels", "cancelled the goal of Fallback/Drive on /drive", slowStatus],
    ["sends a goal", "replaced the goal of Fallback/Drive on /drive", undefined],
    ["sends a goal", "replaced the goal of Fallback/Drive on /drive", slowStatus],
  ])("the run stops for good when someone else %s (%#)", (act, said, link) => {
    const { graph, server, node, acts } = driving(MARKED, { link, parameters: { on_finish: "restart" } });
    acts[act]();
    graph.advance(10_000);
    expect(node.runtime.status).toMatchObject({
      state: "stopped",
      reason: { code: "CANCELED", message: expect.stringContaining(said) },
      failures: [],
    });
    expect(node.commands("sendGoal")).toHaveLength(1);
    expect(server.live.map(({ goalId }) => goalId)).toEqual(act === "cancels" ? [] : [THEIRS]);
  });

  it("the run stops when someone takes the server between two of its goals", () => {
    const { graph, server, node, acts } = driving(MARKED);
    server.finish(server.live[0].goalId, "aborted");
    graph.advance(2000);
    acts["sends a goal"]();
    graph.advance(10_000);
    expect(node.runtime.status.reason).toMatchObject({
      code: "CANCELED",
      message: "Someone else sent a goal to /drive.",
    });
    expect(server.live).toMatchObject([{ goalId: THEIRS }]);
  });

  it.each([undefined, ({ kind }) => (kind === "status" ? "drop" : 1)])("a plain abort is a failure (%#)", (link) => {
    const { graph, server, node } = driving(MARKED, { link });
    server.finish(server.live[0].goalId, "aborted");
    graph.advance(300);
    expect(node.runtime.status).toMatchObject({ state: "running", failures: [{ code: "ABORTED" }] });
  });

  it("the tree's own halt is nobody else's cancel", () => {
    const xml = '<Fallback _stopOnCancel="true"><Timeout msec="600"><Drive/></Timeout><Dock/></Fallback>';
    const { graph, server, node } = driving(xml);
    graph.advance(3000);
    expect([server.seen[0].status, node.runtime.status.state]).toEqual(["canceled", "succeeded"]);
  });

  it.each([700, 1200])("a goal that our own server sends, %i ms into its goal of 1 s, is no person", (afterMs) => {
    const xml =
      '<Fallback _stopOnCancel="true"><Drive/><Sequence><Dock/><Drive/></Sequence><Sleep msec="9000"/></Fallback>';
    const { graph, server, dock, node, acts } = driving(xml);
    server.finish(server.live[0].goalId, "aborted");
    node.until(() => dock.live.length > 0);
    graph.advance(afterMs);
    acts["sends a goal"]();
    graph.advance(2000);
    expect(node.runtime.status.state).toBe("running");
  });
});

describe("a tree without it", () => {
  it.each([
    ["cancels", "CANCELED", MARKED.replace(' _stopOnCancel="true"', "")],
    ["sends a goal", "ABORTED", MARKED.replace(' _stopOnCancel="true"', "")],
    ["cancels", "CANCELED", MARKED.replace("<Drive/>", '<Drive _stopOnCancel="false"/>')],
  ])("goes on to its next alternative when someone else %s (%#)", (act, code, xml) => {
    const { graph, node, acts } = driving(xml);
    acts[act]();
    graph.advance(6000);
    expect(node.runtime.status).toMatchObject({ state: "running", failures: [{ code }] });
    expect(node.commands("sendGoal")).toHaveLength(2);
  });
});

it("refuses a _stopOnCancel that is neither true nor false", () => {
  expect(() => startNode('<Drive _stopOnCancel="yes please"/>')).toThrow("is not a flag");
});
