import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../../src/adapters/memory/graph.js";
import { ScriptedServer } from "../../../src/adapters/memory/scripted-server.js";
import { nav2Leaves } from "../../../src/nav2/nodes/leaves.js";
import { startNode } from "../../runtime/harness.js";
import { aborts, endOf, pathThrough, poseAt } from "../navigator/scripted-nav2.js";
import { clear, FOLLOW, PLAN } from "../navigator/trees.js";
import { startTree } from "./support.js";

const seconds = (sec) => ({ sec, nanosec: 0 });

describe("Nav2's action leaves", () => {
  it.each([
    ["<Spin/>", "spin", { target_yaw: 1.57, time_allowance: seconds(10) }, 1],
    [`<Spin spin_dist="-3" is_recovery="false"/>`, "spin", { target_yaw: -3, time_allowance: seconds(10) }, undefined],
    ["<BackUp/>", "backUp", { target: { x: 0.15 }, speed: 0.025, time_allowance: seconds(10) }, 1],
    ["<DriveOnHeading/>", "drive", { target: { x: 0.15 }, speed: 0.025, time_allowance: seconds(10) }, undefined],
    ["<Wait/>", "wait", { time: seconds(1) }, 1],
    [`<Wait wait_duration="-2"/>`, "wait", { time: seconds(2) }, 1],
    [
      `<ComputePathToPose goal="1;0" planner_id="{unset}"/>`,
      "planner",
      { goal: poseAt(1), use_start: false },
      undefined,
    ],
    [
      `<ComputePathToPose goal="0;map;1;0;0;0;0;0;1" start="2;0"/>`,
      "planner",
      { goal: poseAt(1), start: poseAt(2), use_start: true },
      undefined,
    ],
    [
      `<ComputePathToPose goal="1;0" start="2;0" use_start="false"/>`,
      "planner",
      { goal: poseAt(1), use_start: false },
      undefined,
    ],
    [
      `<ComputePathThroughPoses goals="1;0|2;0" planner_id="A"/>`,
      "throughPlanner",
      { goals: [poseAt(1), poseAt(2)], planner_id: "A", use_start: false },
      undefined,
    ],
  ])("%s sends Nav2's goal", (xml, server, goal, recoveries) => {
    const node = startTree(xml);
    node.untilState("succeeded");
    expect([node.nav2[server].seen[0].goal, node.get("number_recoveries")]).toEqual([goal, recoveries]);
  });

  it("count recoveries at the root, also from inside a subtree", () => {
    const node = startTree(`<root BTCPP_format="4" main_tree_to_execute="A">
      <BehaviorTree ID="A"><Sequence>${clear("local")}<SubTree ID="B"/></Sequence></BehaviorTree>
      <BehaviorTree ID="B"><Spin/></BehaviorTree></root>`);
    node.untilState("succeeded");
    expect([node.get("number_recoveries"), node.logs("warn")]).toEqual([2, []]);
  });

  it("write the server's code, and an empty path, when the planner fails", () => {
    const node = startTree(PLAN, { goal: poseAt(1), path: pathThrough(0, 9) });
    node.nav2.plan = () => aborts(208);
    node.untilState("failed");
    expect([node.get("compute_path_error_code"), node.get("path").poses]).toEqual([208, []]);
  });

  it("empty the path when the planner is halted", () => {
    const node = startTree(`<Timeout msec="100">${PLAN}</Timeout>`, { goal: poseAt(1), path: pathThrough(0, 9) });
    node.nav2.plan = () => ({ durationMs: 500 });
    node.untilState("failed");
    expect([node.get("path").poses, node.nav2.liveGoals()]).toEqual([[], []]);
  });

  it("never drive the base two at a time", () => {
    const node = startTree(`<Parallel>${FOLLOW}<Spin/></Parallel>`, { path: pathThrough(0, 9) });
    node.untilState("failed");
    expect([node.runtime.status.reason.code, node.nav2.spin.goalCount]).toEqual(["RESOURCE_BUSY", 0]);
  });

  it("bear with an accept that takes longer than a tiny server_timeout", () => {
    const node = startTree(`<FollowPath path="{path}" server_timeout="10"/>`, { path: pathThrough(0, 1) });
    node.nav2.follow = () => ({ acceptAfterMs: 300 });
    node.untilState("succeeded");
    expect(node.nav2.at.x).toBe(1);
  });
});

describe("FollowPath", () => {
  it("sends a new path or controller with no cancel, and ignores an equal or empty path", () => {
    const node = startTree(`<FollowPath path="{path}" controller_id="{id}"/>`, { path: pathThrough(0, 9), id: "A" });
    for (const change of [
      {},
      { path: pathThrough(0, 9) },
      { path: pathThrough(0, 8) },
      { path: pathThrough() },
      { id: "B" },
    ]) {
      node.write(change);
      node.graph.advance(200);
    }
    const { seen } = node.nav2.controller;
    expect(seen.map(({ goal, cancels }) => [endOf(goal.path), goal.controller_id, cancels])).toEqual([
      [9, "A", 0],
      [8, "A", 0],
      [8, "B", 0],
    ]);
    node.untilState("succeeded");
  });

  it("has one update in flight, and then sends the latest", () => {
    const node = startTree(FOLLOW, { path: pathThrough(0, 9) });
    node.nav2.follow = () => ({ acceptAfterMs: 300 });
    for (const end of [8, 7, 6]) {
      node.graph.advance(80);
      node.write({ path: pathThrough(0, end) });
    }
    node.untilState("succeeded");
    expect(node.nav2.controller.seen.map(({ goal }) => endOf(goal.path))).toEqual([9, 6]);
  });

  it("does not call it an arrival when a path to another place comes with the result", () => {
    const node = startTree(FOLLOW, { path: pathThrough(0, 9) });
    node.graph.advance(205);
    node.nav2.controller.finish(node.nav2.controller.live[0].goalId, "succeeded");
    node.write({ path: pathThrough(0, 2) });
    node.untilState("succeeded");
    expect(node.nav2.at.x).toBe(2);
  });

  it("fails if a stranger cancels it", () => {
    const node = startTree(FOLLOW, { path: pathThrough(0, 9) });
    node.nav2.follow = () => ({ durationMs: 100, outcome: "canceled" });
    node.untilState("failed");
    expect(node.runtime.status.reason.code).toBe("CANCELED");
  });
});

describe("on a controller that another client also uses", () => {
  function share(xml) {
    const graph = new MemoryGraph();
    const [name, type, goalId] = ["/follow_path", "nav2_msgs/action/FollowPath", "c".repeat(32)];
    const server = new ScriptedServer(graph, { name, type });
    const stranger = graph.node("/stranger");
    stranger.open([{ kind: "actionClient", name, type }]);
    stranger.listen(() => {});
    graph.advance(5);
    stranger.send({ kind: "sendGoal", server: name, goalId, goal: {} });
    graph.advance(50);
    const blackboard = [["path", pathThrough(0, 9)]];
    const node = startNode(xml, { graph, leaves: nav2Leaves, parameters: { blackboard } });
    const expectOnlyStrangers = () => expect(server.live).toMatchObject([{ goalId, cancels: 0 }]);
    return { graph, server, node, expectOnlyStrangers };
  }

  it("an update that is accepted too late leaves neither goal running", () => {
    const { graph, server, node, expectOnlyStrangers } = share(`<FollowPath path="{path}" server_timeout="10"/>`);
    node.until(() => server.live.length === 2);
    graph.advance(100);
    graph.freeze(server.nodeName);
    node.runtime.runs.write([["path", pathThrough(0, 8)]]);
    graph.advance(2500);
    expect(node.runtime.status.reason.code).toBe("NO_ACCEPT");
    graph.thaw(server.nodeName);
    graph.advance(500);
    expect(server.goalCount).toBe(3);
    expectOnlyStrangers();
  });

  it("CancelControl ends the tree's own goal alone, and its FollowPath succeeds as in Nav2", () => {
    const { server, node, expectOnlyStrangers } = share(
      `<Parallel>${FOLLOW}<Delay delay_msec="200"><CancelControl/></Delay></Parallel>`,
    );
    node.untilState("succeeded");
    expect(server.seen[1].status).toBe("canceled");
    expectOnlyStrangers();
  });
});
