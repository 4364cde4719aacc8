import { describe, expect, it } from "vitest";
import { installedRoundRobin } from "../../../src/nav2/round-robin.js";
import { aborts, pathThrough, poseAt } from "../navigator/scripted-nav2.js";
import { FOLLOW } from "../navigator/trees.js";
import { startTree } from "./support.js";

const COUNT = `<Script code="count += 1"/>`;
/** Ticks a node on every tick and never resets it, as Nav2's trees do. */
const piped = (xml) => `<PipelineSequence>${xml}<Sleep msec="999000"/></PipelineSequence>`;

function outcomeOf(xml, values) {
  const node = startTree(xml, values);
  node.until(() => /succeeded|failed|error/.test(node.runtime.status.state));
  return node.runtime.status.state;
}

describe("IsPathValid", () => {
  it.each([
    ["a free path", true, pathThrough(0, 1), undefined],
    ["a blocked path", false, pathThrough(0, 1), "PATH_BLOCKED"],
    ["silence", undefined, pathThrough(0, 1), "TIMEOUT"],
    ["an empty path", true, pathThrough(), "CONDITION_FALSE"],
  ])("judges %s", (_, answer, path, code) => {
    const node = startTree(`<IsPathValid path="{path}"/>`, { path });
    node.nav2.isValid = () => answer;
    node.untilState(code ? "failed" : "succeeded");
    expect(node.runtime.status.reason?.code).toBe(code);
  });

  it.each([false, undefined])("guards a drive without interrupting it, until the answer is %s", (answer) => {
    const xml = `<ReactiveSequence><IsPathValid path="{path}"/>${FOLLOW}</ReactiveSequence>`;
    const node = startTree(xml, { path: pathThrough(0, 99) });
    node.graph.advance(3000);
    expect(node.nav2.controller.seen).toMatchObject([{ status: "executing" }]);
    node.nav2.isValid = () => answer;
    expect(node.untilState("failed")).toBeLessThan(answer === false ? 200 : 2200);
  });
});

describe("Nav2's conditions", () => {
  it.each([
    ["WouldAControllerRecoveryHelp", [100, 104, 105, 106], [0, 101, 102, 103, 107, 208, null]],
    ["WouldAPlannerRecoveryHelp", [200, 207, 208, 300, 307, 308], [0, 201, 204, 206, 309, 104, null]],
    ["WouldARouteRecoveryHelp", [400, 404, 405], [0, 401, 402, 403, 406, 407]],
    ["WouldASmootherRecoveryHelp", [500, 502, 503, 504], [0, 501, 505]],
  ])("%s knows its codes", (id, helped, others) => {
    const helps = (code) => outcomeOf(`<${id} error_code="{code}"/>`, { code }) === "succeeded";
    expect([...helped, ...others].filter(helps)).toEqual(helped);
  });

  it("PathExpiringTimer fires once a period, counted from the last change", () => {
    const xml = `<ForceSuccess><PathExpiringTimer seconds="2" path="{path}" _onSuccess="count += 1"/></ForceSuccess>`;
    const node = startTree(piped(xml), { count: 0, path: pathThrough(0, 1) });
    node.graph.advance(1500);
    node.write({ path: pathThrough(0, 2) });
    expect(node.until(() => node.get("count") === 1) / 1000).toBeCloseTo(2, 1);
    expect(node.until(() => node.get("count") === 2) / 1000).toBeCloseTo(2, 1);
  });

  it.each([
    ["GlobalUpdatedGoal", 2],
    ["GoalUpdated", 1],
  ])("%s ignores an equal goal, and succeeds %i times for one change", (id, count) => {
    const guarded = `<ReactiveSequence><ForceSuccess><${id} _onSuccess="count += 1"/></ForceSuccess><Sleep msec="9000"/></ReactiveSequence>`;
    const node = startTree(guarded, { count: 0, goal: poseAt(1) });
    for (const x of [1, 1, 2]) {
      node.write({ goal: poseAt(x) });
      node.graph.advance(100);
    }
    expect(node.get("count")).toBe(count);
  });

  it("GoalUpdated forgets a change from before its branch began", () => {
    const xml = `<Repeat num_cycles="2"><Sequence><ReactiveFallback><GoalUpdated/><Spin/></ReactiveFallback>
      <Script code="goal += 1"/></Sequence></Repeat>`;
    const node = startTree(xml, { goal: 1 });
    node.untilState("succeeded");
    expect(node.nav2.spin.goalCount).toBe(2);
  });
});

describe("Nav2's decorators", () => {
  it("DistanceController starts its child at first and after each stretch", () => {
    const node = startTree(piped(`<DistanceController distance="2">${COUNT}</DistanceController>`), { count: 0 });
    const counts = [0, 1.9, 2, 3.9, 0].map((x) => {
      node.nav2.at = { x, y: 0 };
      node.graph.advance(200);
      return node.get("count");
    });
    expect(counts).toEqual([1, 1, 2, 2, 3]);
    node.nav2.tf = false;
    node.untilState("failed");
    expect(node.runtime.status.reason.code).toBe("NO_POSE");
  });

  it.each([
    [0, 10],
    [0.25, 1.8],
    [3, 1],
  ])("SpeedController at %f m/s starts its child every %f s", (speed, periodS) => {
    const xml = `<PipelineSequence><SpeedController>${COUNT}</SpeedController>${FOLLOW}</PipelineSequence>`;
    const node = startTree(xml, { count: 0, path: pathThrough(0, 99) });
    node.nav2.speed = speed;
    node.until(() => node.get("count") === 2);
    expect(node.until(() => node.get("count") === 3) / 1000).toBeCloseTo(periodS, 1);
  });

  it("GoalUpdater takes a pose from its topic only if the stamp is later", () => {
    const xml = piped(`<GoalUpdater input_goal="{goal}" output_goal="{newest}"><AlwaysSuccess/></GoalUpdater>`);
    const node = startTree(xml, { goal: poseAt(1, 0, { sec: 5 }) }, { goal_updater_topic: "target" });
    const taken = [5, 6].map((sec) => {
      node.nav2.publish("/target", "geometry_msgs/msg/PoseStamped", poseAt(2, 0, { sec }));
      return node.get("newest").pose.position.x;
    });
    expect(taken).toEqual([1, 2]);
  });

  it.each([
    ["a long way round near the goal", [0, 2], [0, -3, 2], 1],
    ["a slightly longer path", [0, 2], [0, -0.5, 2], 0],
    ["a long way round far from the goal", [0, 4], [0, -9, 4], 0],
    ["a path to another goal", [0, 2], [0, -3, 2.1], 0],
  ])("PathLongerOnApproach judges %s", (_, before, after, waits) => {
    const xml = `<ReactiveSequence><PathLongerOnApproach path="{path}"><Sequence><CancelControl/><Wait/></Sequence>
      </PathLongerOnApproach>${FOLLOW}</ReactiveSequence>`;
    const node = startTree(xml, { path: pathThrough(...before) });
    node.graph.advance(200);
    node.write({ path: pathThrough(...after) });
    node.untilState("succeeded");
    expect([node.nav2.wait.goalCount, node.nav2.controller.seen[0].cancels]).toEqual([waits, waits]);
  });

  it("PathLongerOnApproach halts its child when the short way is back", () => {
    const xml = piped(`<PathLongerOnApproach path="{path}"><Wait wait_duration="9"/></PathLongerOnApproach>`);
    const node = startTree(xml, { path: pathThrough(0, 2) });
    for (const path of [pathThrough(0, 2), pathThrough(0, -3, 2), pathThrough(0, 2)]) {
      node.write({ path });
      node.graph.advance(200);
    }
    expect(node.nav2.wait.seen).toMatchObject([{ status: "canceled" }]);
  });
});

describe("Nav2's other leaves", () => {
  it("a selector gives its default until its topic names another", () => {
    const node = startTree(piped(`<PlannerSelector default_planner="A" selected_planner="{planner}"/>`));
    node.graph.advance(100);
    expect(node.get("planner")).toBe("A");
    node.nav2.publish("/planner_selector", "std_msgs/msg/String", { data: "B" });
    expect([node.get("planner"), outcomeOf("<ControllerSelector/>", {})]).toEqual(["B", "failed"]);
  });

  it.each([
    [
      [4, 3, 2, 1, 0.5, 0],
      [4, 3, 2, 1],
    ],
    [
      [0.6, 0.4, 0.2, 0],
      [0.6, 0.4],
    ],
    [[], []],
  ])("TruncatePath cuts %j to %j, facing the goal", (xs, kept) => {
    const node = startTree(`<TruncatePath input_path="{path}" output_path="{short}"/>`, { path: pathThrough(...xs) });
    node.untilState("succeeded");
    const yawRad = (x) => (x === kept.at(-1) ? Math.PI : 0);
    expect(node.get("short").poses).toEqual(kept.map((x) => poseAt(x, 0, { yawRad: yawRad(x) })));
  });

  it.each([
    [
      [0.1, 0.5, 2, 0.1],
      [2, 0.1],
    ],
    [[0.1, 0.2], [0.2]],
    [[], []],
  ])("RemovePassedGoals leaves of %j only %j", (xs, kept) => {
    const xml = `<RemovePassedGoals input_goals="{goals}" output_goals="{goals}"/>`;
    const node = startTree(xml, { goals: pathThrough(...xs).poses });
    node.untilState("succeeded");
    expect(node.get("goals")).toEqual(pathThrough(...kept).poses);
  });
});

describe("RoundRobin", () => {
  it("starts again from the first recovery after the main branch has succeeded", () => {
    const xml = `<Repeat num_cycles="2"><RecoveryNode number_of_retries="5"><ComputePathToPose goal="1;0"/>
      <RoundRobin><Spin/><Wait/><BackUp/></RoundRobin></RecoveryNode></Repeat>`;
    const node = startTree(xml);
    node.nav2.plan = (_, index) => ([0, 1, 3].includes(index) ? aborts(208) : undefined);
    node.untilState("succeeded");
    expect(node.nav2.story.filter((name) => !name.startsWith("compute"))).toEqual(["spin", "wait", "spin"]);
  });

  it.each([
    [{ progress_checker_id: {} }, "true"],
    [{ path: {}, path_handler_id: {} }, "false"],
  ])("wraps around by default as the installed Nav2 does", (fields, wraps) => {
    expect(installedRoundRobin(() => ({ fields })).ports.wrap_around.defaultText).toBe(wraps);
  });
});
