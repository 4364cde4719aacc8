import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { readText, shippedFile } from "../../src/app/files.js";
import { distance, type Point2D, toPoseMessage } from "../../src/geometry/pose.js";
import type { Message } from "../../src/ros/message.js";
import type { RosEvent } from "../../src/ros/transport.js";
import { plan } from "../../src/sim/planner.js";
import { ROBOT_RADIUS } from "../../src/sim/robot.js";
import { SCENARIOS } from "../../src/sim/scenarios.js";
import { Simulation } from "../../src/sim/simulation.js";
import { World } from "../../src/sim/world.js";

const stamped = (point: Point2D) => ({ pose: toPoseMessage({ ...point, yawRad: 0 }) });

function rig(name: string) {
  const scenario = SCENARIOS[name];
  if (!scenario) throw new Error(`no scenario ${name}`);
  const graph = new MemoryGraph();
  const world = new World(readText(shippedFile(scenario.world)));
  const { robot } = new Simulation(graph, world, scenario.equipment);
  const node = graph.node("/client");
  const events: RosEvent[] = [];
  node.open([
    ...["/follow_path", "/navigate_to_pose", "/navigate_through_poses"].map(
      (name) => ({ kind: "actionClient", name, type: "any" }) as const,
    ),
    { kind: "serviceClient", name: "/is_path_valid", type: "any" },
    { kind: "subscription", name: "/tf", type: "any", qos: "reliable", delivery: "every" },
  ]);
  node.listen((event) => events.push(event));
  graph.advance(10);
  const start = world.landmark("S");
  const goal = world.landmark("G");
  const poses = Array.from({ length: 136 }, (_, i) =>
    stamped({ x: start.x + ((goal.x - start.x) * i) / 135, y: goal.y }),
  );
  const send = (server: string, goalId: string, message: Message) => {
    node.send({ kind: "sendGoal", server, goalId, goal: message });
    node.send({ kind: "requestResult", server, goalId });
  };
  const results = () =>
    events.flatMap((event) => (event.kind === "result" ? [[event.goalId, event.status, event.result.error_code]] : []));
  return { graph, world, robot, node, events, goal, line: { path: { poses } }, send, results };
}

describe("the simulated controller", () => {
  it("drives an open line, and TF shows where the robot ends", () => {
    const { graph, events, goal, line, send, results } = rig("open");
    send("/follow_path", "a", line);
    graph.advance(15_000);
    expect(results()).toEqual([["a", "succeeded", 0]]);
    expect(events.findLast(({ kind }) => kind === "message")).toMatchObject({
      message: { transforms: [{}, { transform: { translation: { x: expect.closeTo(goal.x, 1), y: goal.y } } }] },
    });
  });

  it("calls a line valid until a box lands on it, then stops short with Nav2's code", () => {
    const { graph, node, events, robot, world, line, send, results } = rig("blocked");
    send("/follow_path", "a", line);
    for (const requestId of [1, 2]) {
      node.send({ kind: "callService", server: "/is_path_valid", requestId, request: line });
      graph.advance(10_000);
    }
    expect(events.flatMap((event) => (event.kind === "response" ? [event.response.is_valid] : []))).toEqual([
      true,
      false,
    ]);
    expect(results()).toEqual([["a", "aborted", 104]]);
    expect(world.isClear(robot.pose, 0.4)).toBe(true);
  });

  it("calls a line valid while its box is beyond the costmap's range, as Nav2 does", () => {
    const { graph, node, events, world, line } = rig("blocked");
    graph.advance(5000);
    node.send({ kind: "callService", server: "/is_path_valid", requestId: 1, request: line });
    graph.advance(100);
    expect(world.isClear({ x: 5, y: world.landmark("G").y }, 0.1)).toBe(false);
    expect(events.find((event) => event.kind === "response")).toMatchObject({ response: { is_valid: true } });
  });

  it("stands still after a cancel", () => {
    const { graph, node, robot, line, send, results } = rig("open");
    send("/follow_path", "a", line);
    graph.advance(2000);
    node.send({ kind: "cancelGoal", server: "/follow_path", goalId: "a", requestId: 1 });
    graph.advance(300);
    const { pose } = robot;
    graph.advance(2000);
    expect([results(), robot.pose]).toEqual([[["a", "canceled", undefined]], pose]);
  });

  it("aborts an empty path", () => {
    const { graph, send, results } = rig("open");
    send("/follow_path", "a", { path: { poses: [] } });
    graph.advance(100);
    expect(results()).toEqual([["a", "aborted", 103]]);
  });
});

describe("the simulated navigator", () => {
  it("plans around a box that lands on its way", () => {
    const { graph, robot, goal, send, results } = rig("blocked");
    send("/navigate_to_pose", "a", { pose: stamped(goal) });
    graph.advance(20_000);
    expect(results()).toEqual([["a", "succeeded", 0]]);
    expect(distance(robot.pose, goal)).toBeLessThan(0.1);
  });

  it("gives up while the door is full, and gets through once it clears", () => {
    const { graph, goal, send, results } = rig("crowded");
    send("/navigate_to_pose", "a", { pose: stamped(goal) });
    graph.advance(10_000);
    send("/navigate_to_pose", "b", { pose: stamped(goal) });
    graph.advance(20_000);
    expect(results()).toEqual([
      ["a", "aborted", 208],
      ["b", "succeeded", 0],
    ]);
  });

  it("visits each via pose, even one that it must turn back from", () => {
    const { graph, robot, send, results } = rig("open");
    const via = { x: 4.1, y: 2.1 };
    const end = robot.pose;
    send("/navigate_through_poses", "a", { poses: [stamped(via), stamped(end)] });
    let nearest = Infinity;
    for (let i = 0; i < 250; i++) {
      graph.advance(100);
      nearest = Math.min(nearest, distance(robot.pose, via));
    }
    expect(results()).toEqual([["a", "succeeded", 0]]);
    expect([nearest < 0.35, distance(robot.pose, end) < 0.1]).toEqual([true, true]);
  });

  it("aborts a goal for one action while the other runs", () => {
    const { graph, goal, send, results } = rig("open");
    send("/navigate_through_poses", "a", { poses: [stamped(goal)] });
    graph.advance(500);
    send("/navigate_to_pose", "b", { pose: stamped(goal) });
    graph.advance(15_000);
    expect(results().map((result) => result.join(" "))).toEqual(["b aborted 0", "a succeeded 0"]);
  });
});

describe("the planner", () => {
  const world = new World(readText(shippedFile("worlds/blocked.yaml")));
  world.timeSec = 60;
  const start = world.landmark("S");

  it("gives a dense path that touches nothing", () => {
    const path = plan(world, start, { ...world.landmark("G"), yawRad: 0 });
    if (typeof path === "number") throw new Error(`error ${path}`);
    expect(path.filter((pose) => !world.isClear(pose, ROBOT_RADIUS))).toEqual([]);
    expect(Math.max(...path.map((pose, i) => distance(pose, path[i - 1] ?? start)))).toBeLessThan(0.051);
  });

  it.each([
    { where: "outside the map", x: -1, y: 1, code: 204 },
    { where: "in a wall", x: 0.1, y: 1, code: 206 },
  ])("refuses a goal $where", ({ x, y, code }) => {
    expect(plan(world, start, { x, y, yawRad: 0 })).toBe(code);
  });
});
