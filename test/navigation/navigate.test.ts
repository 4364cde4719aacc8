import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { ScriptedServer } from "../../src/adapters/memory/scripted-server.js";
import { serveScripted } from "../../src/adapters/memory/scripted-service.js";
import { toPoseMessage, yawOf } from "../../src/geometry/pose.js";
import { defineActionLeaf, defineTopicLeaf } from "../../src/node-api.js";
import { toStamp } from "../../src/ros/time.js";
import { seeded } from "../goals/chaos.js";
import { serve, startNode } from "../runtime/harness.js";

const NAVIGATE = readFileSync("config/trees/navigate.xml", "utf8");

/** Scripted stand-ins for Nav2 and TF. The test moves `robot` and sets `clear`. */
function scriptedNav2(
  graph,
  { follow = { durationMs: 1000 }, navigate = { durationMs: 1000 }, validator = true } = {},
) {
  const action = (name, type, script) =>
    new ScriptedServer(graph, { name, type: `nav2_msgs/action/${type}`, script, singleGoal: true });
  const nav2 = {
    robot: { x: 0, y: 0, yawRad: 0 },
    clear: true,
    localised: true,
    checked: [],
    follow: action("/follow_path", "FollowPath", follow),
    navigate: action("/navigate_to_pose", "NavigateToPose", navigate),
    through: action("/navigate_through_poses", "NavigateThroughPoses", navigate),
  };
  if (validator) {
    nav2.validator = serveScripted(graph, {
      name: "/is_path_valid",
      type: "nav2_msgs/srv/IsPathValid",
      respond: ({ path }) => nav2.checked.push(path) && { is_valid: nav2.clear },
    });
  }
  const tf = graph.node("/localiser");
  tf.open([{ kind: "publisher", name: "/tf", type: "tf2_msgs/msg/TFMessage", latched: false }]);
  tf.start(50, ({ kind }) => {
    if (kind !== "tick" || !nav2.localised) return;
    const { position, orientation } = toPoseMessage(nav2.robot);
    const header = { stamp: toStamp(Number(tf.now().rosNs) / 1e9), frame_id: "map" };
    const transforms = [
      { header, child_frame_id: "base_link", transform: { translation: position, rotation: orientation } },
    ];
    tf.send({ kind: "publish", topic: "/tf", message: { transforms } });
  });
  return nav2;
}

function navigate({ xml = NAVIGATE, goal = "2;0", ...options } = {}) {
  const graph = new MemoryGraph();
  const nav2 = scriptedNav2(graph, options);
  return { nav2, graph, node: startNode(xml, { graph, parameters: { blackboard: [["goal", goal]] } }) };
}

describe("the navigation tree", () => {
  it("drives an open line with a pose every 5 cm, and tries nothing else", () => {
    const { nav2, node } = navigate();
    node.untilState("succeeded");
    const { poses, header } = nav2.follow.seen[0].goal.path;
    expect(poses.map(({ pose }) => pose.position.x)).toEqual(
      Array.from({ length: 41 }, (_, i) => expect.closeTo(i * 0.05)),
    );
    expect(header.frame_id).toBe("map");
    expect(nav2.navigate.seen).toEqual([]);
    expect(node.get("direct_error")).toBe("");
  });

  it("takes the detour, without driving, when the line is blocked from the start", () => {
    const { nav2, node } = navigate();
    nav2.clear = false;
    node.untilState("succeeded");
    expect(nav2.follow.seen).toEqual([]);
    expect(node.runtime.status.failures).toMatchObject([{ node: "Fallback/NavigateDirect", code: "PATH_BLOCKED" }]);
  });

  it("still notices a blocked line after the wall clock has stepped back", () => {
    const { nav2, node, graph } = navigate({ follow: {} });
    node.until(() => nav2.follow.live.length > 0);
    graph.clock.jumpTo(node.runtime.link.nowS - 70);
    graph.advance(1000);
    nav2.clear = false;
    expect(node.until(() => nav2.follow.live.length === 0)).toBeLessThan(500);
    expect(node.runtime.status.failures).toMatchObject([{ code: "PATH_BLOCKED" }]);
  });

  it("goes on after a pause to where a goal in the robot's own frame was first placed", () => {
    const { nav2, node, graph } = navigate({ follow: {}, goal: "0;base_link;2;0;0;0;0;0;1" });
    node.until(() => nav2.follow.live.length > 0);
    node.runtime.runs.pause("PAUSED", "");
    nav2.robot = { x: 1, y: 0, yawRad: 0 };
    graph.advance(1000);
    node.runtime.runs.resume();
    node.until(() => nav2.follow.seen.length === 2);
    expect(nav2.follow.seen[1].goal.path.poses.at(-1).pose.position.x).toBeCloseTo(2);
  });

  it("sends the detour only once the direct goal has ended, when the line is blocked mid-way", () => {
    const { nav2, node, graph } = navigate({ follow: { cancelAfterMs: 300 } });
    node.until(() => nav2.follow.live.length > 0);
    nav2.robot = { x: 1, y: 0.1, yawRad: 0 };
    graph.advance(500);
    expect(nav2.checked.at(-1).poses[0].pose.position.x).toBeCloseTo(1, 0.9);
    expect(node.get("distance_remaining")).toBe(1.005);
    nav2.clear = false;
    node.untilState("succeeded");
    expect(nav2.follow.seen).toMatchObject([{ status: "canceled" }]);
    expect(nav2.navigate.seen[0].receivedAtMs).toBeGreaterThan(nav2.follow.seen[0].endedAtMs);
  });

  it("waits, then tries again, when there is no way, and names Nav2's code", () => {
    const abort = { durationMs: 100, outcome: "aborted", result: { error_code: 208, error_msg: "" } };
    const { nav2, node } = navigate({ navigate: (_, index) => (index === 0 ? abort : { durationMs: 100 }) });
    nav2.clear = false;
    node.untilState("succeeded");
    expect(nav2.navigate.seen[1].receivedAtMs - nav2.navigate.seen[0].endedAtMs).toBeCloseTo(5020, -2);
    expect(node.runtime.status.failures[1].message).toBe(
      "/navigate_to_pose aborted the goal (error 208: there is no path).",
    );
  });

  it("waits for servers and TF that start 8 s late, and then goes direct", () => {
    const node = startNode(NAVIGATE, { parameters: { blackboard: [["goal", "2;0"]] } });
    node.graph.advance(8000);
    expect(node.runtime.status).toMatchObject({ state: "waiting", waiting_for: ["TF from base_link to map"] });
    const nav2 = scriptedNav2(node.graph);
    node.untilState("succeeded");
    expect([nav2.follow.seen.length, nav2.navigate.seen.length]).toEqual([1, 0]);
  });

  it("says that a goal is missing, and sends nothing", () => {
    const { nav2, node } = navigate({ goal: null });
    node.untilState("failed", 500);
    expect(node.runtime.status.reason).toMatchObject({ code: "BAD_INPUT", message: expect.stringContaining("{goal}") });
    expect([...nav2.follow.seen, ...nav2.navigate.seen]).toEqual([]);
  });

  it("keeps a goal in the robot's own frame where it was when it was given", () => {
    const header = { stamp: { sec: 1000, nanosec: 0 }, frame_id: "base_link" };
    const { nav2, node } = navigate({ goal: { header, pose: toPoseMessage({ x: 2, y: 0, yawRad: 0 }) }, follow: {} });
    nav2.robot = { x: 1, y: 1, yawRad: Math.PI / 2 };
    node.until(() => nav2.follow.live.length > 0);
    Object.assign(nav2, { robot: { x: 1, y: 2, yawRad: Math.PI / 2 }, clear: false });
    node.untilState("succeeded");
    const { pose } = nav2.navigate.seen[0].goal;
    expect(pose).toMatchObject({
      header: { frame_id: "map" },
      pose: { position: { x: expect.closeTo(1), y: expect.closeTo(3) } },
    });
  });
});

describe("NavigateDirect", () => {
  const xml = '<NavigateDirect goal="{goal}"/>';

  it.each([
    { goal: "0;2", yawRad: Math.PI / 2 },
    { goal: "0;2;-1", yawRad: -1 },
    { goal: "0;0", yawRad: 0 },
  ])("ends facing $yawRad for the goal $goal", ({ goal, yawRad }) => {
    const { nav2, node } = navigate({ xml, goal });
    node.untilState("succeeded");
    expect(yawOf(nav2.follow.seen[0].goal.path.poses.at(-1).pose.orientation)).toBeCloseTo(yawRad);
  });

  it.each([
    { code: "NO_POSE", fault: (nav2) => Object.assign(nav2, { localised: false }) },
    { code: "TIMEOUT", fault: (_, graph) => graph.freeze("/is_path_valid_server") },
  ])("stops the robot with $code about 2 s after the fault", ({ code, fault }) => {
    const { nav2, node, graph } = navigate({ xml, follow: {} });
    node.until(() => nav2.follow.live.length > 0);
    fault(nav2, graph);
    expect(node.untilState("failed")).toBeCloseTo(2100, -3);
    expect(node.runtime.status.reason.code).toBe(code);
    expect(nav2.follow.seen).toMatchObject([{ status: "canceled" }]);
  });

  it("stops within 2 s when the validator leaves the graph while it drives", async () => {
    const { nav2, node } = navigate({ xml, follow: {} });
    node.until(() => nav2.follow.live.length > 0);
    node.graph.advance(100);
    await nav2.validator.close();
    expect(node.untilState("failed")).toBeLessThan(2400);
  });

  it("draws its line again if the robot rolls on while the goal waits behind another", () => {
    const { nav2, node, graph } = navigate({
      xml: `<Fallback><Timeout msec="100"><NavigateDetour goal="0;9"/></Timeout>${xml}</Fallback>`,
      navigate: { cancelAfterMs: 1500 },
    });
    graph.advance(500);
    nav2.robot = { x: 0, y: 3, yawRad: 0 };
    node.untilState("succeeded");
    expect(nav2.follow.seen.map(({ goal }) => goal.path.poses[0].pose.position.y)).toEqual([3]);
  });

  it("reads an absent validator as absent, not as a blocked line", () => {
    const { node } = navigate({ xml, validator: false });
    node.untilState("failed");
    expect(node.runtime.status.reason).toMatchObject({
      code: "SERVER_ABSENT",
      message: expect.stringContaining("/is_path_valid"),
    });
  });

  it("refuses a goal that is kilometres away", () => {
    const { node } = navigate({ xml, goal: "1e9;0" });
    node.untilState("failed");
    expect(node.runtime.status.reason.code).toBe("BAD_INPUT");
  });
});

describe("NavigateDetour", () => {
  it("sends via poses, each facing the way of travel, to navigate_through_poses", () => {
    const { nav2, node, graph } = navigate({
      xml: '<Delay delay_msec="200"><NavigateDetour goal="{goal}" via="0;1 | 1;1;3" distance_remaining="{left}"/></Delay>',
      navigate: { durationMs: 1000, feedback: { distance_remaining: 1.5 } },
    });
    graph.advance(2000);
    const yaws = nav2.through.seen[0].goal.poses.map(({ pose }) => yawOf(pose.orientation));
    expect(yaws).toEqual([Math.PI / 2, 3, -Math.PI / 4].map((yaw) => expect.closeTo(yaw)));
    expect([node.runtime.status.state, node.get("left"), nav2.navigate.seen]).toEqual(["succeeded", 1.5, []]);
  });
});

describe("WaitAndRetry", () => {
  it("starts its wait afresh after a halt, and the old wait never fires", () => {
    const { nav2, node, graph } = navigate({ xml: '<WaitAndRetry goal="{goal}"/>' });
    graph.advance(3000);
    node.call("stop");
    node.call("start");
    expect(node.until(() => nav2.navigate.seen.length > 0)).toBeCloseTo(5020, -2);
  });
});

describe("steps back of the wall clock change no duration", () => {
  const Fresh = defineTopicLeaf({ id: "Fresh", message: { type: "x/msg/Y" }, topic: "pulse", maxAgeS: 1.5 });
  const Slow = defineActionLeaf({
    id: "Slow",
    action: { type: "x/action/Y" },
    server: "slow",
    timeoutS: 3,
    toGoal: () => ({}),
  });
  const xml = `<Sequence>
    <ForceSuccess><NavigateDirect goal="{goal}"/></ForceSuccess>
    <ForceSuccess><Slow/></ForceSuccess>
    <ForceSuccess><Timeout msec="1000"><Sleep msec="5000"/></Timeout></ForceSuccess>
    <WaitAndRetry goal="{goal}" wait_duration="2"/>
    <KeepRunningUntilFailure><Fresh/></KeepRunningUntilFailure>
  </Sequence>`;

  /** What happens and when, on the steady clock, as a line is blocked at 2 s and a 1 Hz topic falls silent at 12 s. */
  function story(steps) {
    const graph = new MemoryGraph({ rosStartSec: 100_000 });
    const nav2 = scriptedNav2(graph, { follow: {} });
    serve(graph, "/slow");
    const sensor = graph.node("/sensor");
    sensor.open([{ kind: "publisher", name: "/pulse", type: "x/msg/Y", latched: true }]);
    const rosS = () => Number(graph.clock.nowNs) / 1e9;
    const pulse = () =>
      sensor.send({ kind: "publish", topic: "/pulse", message: { header: { stamp: toStamp(rosS()) } } });
    for (let second = 0; second <= 12; second++) graph.after(second * 1000, pulse);
    for (const [atMs, backS] of steps) graph.after(atMs, () => graph.clock.jumpTo(rosS() - backS));
    graph.after(2000, () => Object.assign(nav2, { clear: false }));
    const events = [];
    const observers = [({ kind, code }) => kind === "failure" && events.push({ code, atMs: graph.nowMs })];
    const parameters = { blackboard: [["goal", "2;0"]] };
    startNode(xml, { graph, leaves: [Fresh, Slow], observers, parameters }).untilState("failed", 20_000);
    return events;
  }

  it.each([1, 2, 3, 4, 5])("seed %i", (seed) => {
    const random = seeded(seed);
    const steps = Array.from({ length: 6 }, (_, index) => [
      index * 2200 + random.next() * 2000,
      0.1 + random.next() * 100,
    ]);
    const plain = story([]);
    expect(plain.map(({ code }) => code)).toEqual(["PATH_BLOCKED", "TIMEOUT", "TIMEOUT", "STALE"]);
    const stepped = story(steps);
    expect(stepped.map(({ code }) => code)).toEqual(plain.map(({ code }) => code));
    // A step restarts the period of each ROS timer, which moves the checks of the line within their 200 ms.
    for (const [index, { atMs }] of stepped.entries()) expect(Math.abs(atMs - plain[index].atMs)).toBeLessThan(250);
  });
});
