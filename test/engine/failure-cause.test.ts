import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { loadTree } from "../../src/app/load-tree.js";
import { MemoryDisk } from "../../src/testing/scenario/memory-disk.js";
import { document, serve, startNode } from "../runtime/harness.js";

const no = (name) => `<ScriptCondition name="${name}" code="false"/>`;
const forced = '<ForceFailure><Sleep msec="50"/></ForceFailure>';

/** Work and Dock abort every goal, and Drive only its first. */
function start(tree, options = {}) {
  const graph = new MemoryGraph();
  for (const name of ["/work", "/dock"]) serve(graph, name, { durationMs: 100, outcome: "aborted" });
  serve(graph, "/drive", (_, index) => ({ durationMs: 100, outcome: index === 0 ? "aborted" : "succeeded" }));
  return startNode(tree, { graph, ...options });
}

describe("the cause of a failed run", () => {
  it.each([
    [
      "an abort, and not the wait before a retry",
      `<Retry num_attempts="2"><Fallback><Work/>${forced}</Fallback></Retry>`,
      "Work ABORTED",
    ],
    ["an abort, and not a later condition", `<Fallback><Work/>${no("c")}</Fallback>`, "Work ABORTED"],
    ["an abort, and not an earlier condition", `<Fallback>${no("c")}<Work/></Fallback>`, "Work ABORTED"],
    ["the later of two aborts", "<Fallback><Work/><Dock/></Fallback>", "Dock ABORTED"],
    ["the later of two conditions", `<Fallback>${no("a")}${no("b")}</Fallback>`, "b CONDITION_FALSE"],
    ["a condition, and not AlwaysFailure", `<Fallback>${no("c")}<AlwaysFailure/></Fallback>`, "c CONDITION_FALSE"],
    ["what a recovery was for, and not the recovery", "<RecoveryNode><Work/><Dock/></RecoveryNode>", "Work ABORTED"],
    ["a branch, and not what picked it", `<IfThenElse><Work/><Dock/>${no("c")}</IfThenElse>`, "c CONDITION_FALSE"],
    [
      "what picked a branch that has no reason",
      "<IfThenElse><Work/><Dock/><AlwaysFailure/></IfThenElse>",
      "Work ABORTED",
    ],
    ["what was tried, and not the clean-up", "<TryCatch><Work/><Dock/></TryCatch>", "Work ABORTED"],
    [
      "no abort that a Fallback made good",
      `<Sequence><Fallback><Work/><AlwaysSuccess/></Fallback>${no("c")}</Sequence>`,
      "c CONDITION_FALSE",
    ],
    [
      "no abort of an earlier attempt",
      `<Retry num_attempts="2"><Sequence><Drive/>${no("c")}</Sequence></Retry>`,
      "c CONDITION_FALSE",
    ],
    [
      "no abort of a child that this attempt did not reach",
      '<Retry num_attempts="2" current_attempt="{n}"><Sequence><ScriptCondition name="c" code="n == 0"/><Work/></Sequence></Retry>',
      "c CONDITION_FALSE",
    ],
    [
      "a node's own reason",
      '<Timeout msec="500"><Retry num_attempts="-1"><Work/></Retry></Timeout>',
      "Timeout TIMEOUT",
    ],
    [
      "the branch that a parallel node lost, however long ago",
      '<ParallelAll max_failures="1"><Work/><Sleep msec="900"/></ParallelAll>',
      "Work ABORTED",
    ],
  ])("is %s", (_, tree, cause) => {
    const node = start(tree, { parameters: { blackboard: [["n", 0]] } });
    node.untilState("failed");
    const { reason } = node.runtime.status;
    expect(`${reason.node.split("/").at(-1)} ${reason.code}`).toBe(cause);
  });

  it("is the unknown frame of a goal, and not the aborts that follow from it", () => {
    const graph = new MemoryGraph();
    serve(
      graph,
      "/navigate_to_pose",
      { durationMs: 10, outcome: "aborted" },
      { type: "nav2_msgs/action/NavigateToPose" },
    );
    const goal = { header: { frame_id: "mapp" }, pose: { position: { x: 1, y: 0, z: 0 }, orientation: { w: 1 } } };
    const tree = '<Fallback><NavigateDirect goal="{goal}"/><WaitAndRetry goal="{goal}" wait_duration="1"/></Fallback>';
    const node = startNode(tree, { graph, parameters: { blackboard: [["goal", goal]] } });
    node.untilState("failed");
    expect(node.runtime.status).toMatchObject({
      failures: [{ code: "NO_POSE" }, { code: "ABORTED" }],
      reason: { code: "NO_POSE", message: expect.stringContaining('"mapp"') },
    });
  });

  it("outlasts a restart", () => {
    const disk = new MemoryDisk();
    const graph = new MemoryGraph();
    serve(graph, "/work", { durationMs: 100, outcome: "aborted" });
    const tree = '<Fallback><Sequence><Work/></Sequence><ForceFailure><Sleep msec="9000"/></ForceFailure></Fallback>';
    const boot = (transport) =>
      startNode(tree, { graph, transport, parameters: { state_file: "state" }, store: disk.storeFor(transport) });
    boot(graph.node("/bt_bridge"));
    graph.advance(3000);
    graph.kill("/bt_bridge");
    const node = boot(graph.node("/bt_bridge"));
    node.untilState("paused");
    node.call("resume");
    node.untilState("failed");
    expect(node.runtime.status.reason).toMatchObject({ node: "Fallback/Sequence/Work", code: "ABORTED" });
  });

  it("says what an Inverter turned into a failure", () => {
    const tree = loadTree(document('<Inverter><ScriptCondition name="IsStuck" code="true"/></Inverter>'));
    tree.tick();
    expect(tree.reason).toEqual({
      node: "Inverter",
      code: "FAILED",
      message: "Inverter failed because IsStuck succeeded.",
    });
  });

  it("follows the same rule in loadTree", () => {
    const tree = loadTree(document(`<Fallback>${no("c")}<AlwaysFailure/></Fallback>`));
    tree.tick();
    expect(tree.reason).toMatchObject({ node: "Fallback/c", code: "CONDITION_FALSE" });
  });
});

describe("a guard that goes on failing", () => {
  it("tells of its newer values once a second, and of its last", () => {
    const node = start(
      '<ReactiveSequence><Script code="n += 1"/><ReactiveFallback><ScriptCondition code="n == 0"/><Sleep msec="2500"/></ReactiveFallback></ReactiveSequence>',
      { parameters: { blackboard: [["n", 0]] } },
    );
    node.untilState("succeeded");
    expect(node.of("failure")).toMatchObject([{ inputs: { n: 1 } }]);
    expect(node.of("failureUpdated")).toHaveLength(3);
    expect(node.of("failureUpdated").at(-1).inputs).toEqual({ n: node.get("n") });
  });

  it("tells of nothing while they stay the same", () => {
    const node = start(`<ReactiveFallback>${no("c")}<Sleep msec="2500"/></ReactiveFallback>`);
    node.untilState("succeeded");
    expect(node.of("failureUpdated")).toEqual([]);
  });
});
