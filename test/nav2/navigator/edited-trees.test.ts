import { expect, it } from "vitest";
import { pathPort } from "../../../src/geometry/path.js";
import { posePort, posesPort } from "../../../src/geometry/pose-port.js";
import { document } from "../../runtime/harness.js";
import { aborts } from "./scripted-nav2.js";
import { startNavigator } from "./support.js";
import { FOLLOW, PLAN } from "./trees.js";

const withTree = (body, parameters = {}) => startNavigator({ files: { "own.xml": document(body) }, parameters });

it.each(["Fallback", "ReactiveFallback"])("plans once for a path that stays valid, under a %s", async (fallback) => {
  const check = `<${fallback}><IsPathValid path="{path}"/>${PLAN}</${fallback}>`;
  const { nav2, goTo } = await withTree(`<ReactiveSequence>${check}${FOLLOW}</ReactiveSequence>`);
  nav2.plan = () => ({ durationMs: 150 });
  expect(goTo(3, "own.xml").ended().status).toBe("succeeded");
  expect(nav2.story).toEqual(["compute_path_to_pose", "follow_path"]);
});

it("truncates a path in place only once, since the finished planner writes it again", async () => {
  const truncate = '<TruncatePath input_path="{path}" output_path="{path}" distance="1"/>';
  const { nav2, goTo } = await withTree(`<PipelineSequence>${PLAN}${truncate}${FOLLOW}</PipelineSequence>`);
  expect(goTo(10, "own.xml").ended().status).toBe("succeeded");
  expect([nav2.story.length, nav2.at.x]).toEqual([2, expect.closeTo(9, 0)]);
});

it("lets no finished planner undo a newer plan", async () => {
  const replan = `<RateController hz="1">${PLAN}</RateController>`;
  const { graph, nav2, goTo } = await withTree(`<PipelineSequence>${PLAN}${replan}${FOLLOW}</PipelineSequence>`);
  goTo(10, "own.xml");
  graph.advance(2000);
  expect([goTo(-3, "own.xml").ended().status, nav2.at.x]).toEqual(["succeeded", -3]);
});

it("gives a goal no error code of the one that it replaced", async () => {
  const { graph, nav2, goTo } = await withTree(`<RecoveryNode><Sequence>${PLAN}${FOLLOW}</Sequence>
    <ReactiveFallback><GoalUpdated/><Wait wait_duration="5"/></ReactiveFallback></RecoveryNode>`);
  nav2.follow = () => aborts(105);
  goTo(10, "own.xml");
  graph.advance(500);
  nav2.plan = () => aborts(204);
  expect(goTo(2, "own.xml").ended().error_code).toBe(204);
});

it("runs the tree once for a goal that is sent twice", async () => {
  const drive = `<PipelineSequence><GoalUpdatedController>${PLAN}</GoalUpdatedController>${FOLLOW}</PipelineSequence>`;
  const { graph, nav2, goTo } = await withTree(`<Sequence><BackUp/>${drive}</Sequence>`);
  goTo(10, "own.xml");
  graph.advance(4000);
  expect(goTo(10, "own.xml").ended().status).toBe("succeeded");
  expect(nav2.story).toEqual(["backup", "compute_path_to_pose", "follow_path"]);
});

it("takes a new goal during a recovery that an error code guards", async () => {
  const { graph, nav2, goTo } = await withTree(`<RecoveryNode><Sequence>${PLAN}${FOLLOW}</Sequence>
    <ReactiveSequence><WouldAPlannerRecoveryHelp error_code="{compute_path_error_code}"/>
      <ReactiveFallback><GoalUpdated/><Wait wait_duration="5"/></ReactiveFallback></ReactiveSequence></RecoveryNode>`);
  nav2.plan = ({ goal }) => (goal.pose.position.x === 10 ? aborts(208) : undefined);
  goTo(10, "own.xml");
  graph.advance(500);
  expect([goTo(2, "own.xml").ended().status, nav2.at.x]).toEqual(["succeeded", 2]);
});

it("waits for a silent topic only at the first load of a tree", async () => {
  const tree = `<Fallback><IsBatteryLow min_battery="0.1"/><Sequence>${PLAN}${FOLLOW}</Sequence></Fallback>`;
  const { nav2, goTo, until } = await withTree(tree, { always_reload_bt_xml: true });
  goTo(1, "own.xml").ended();
  goTo(2, "own.xml");
  expect(until(() => nav2.story.length > 2)).toBeLessThan(100);
});

it("lets a goal on the other action take over, with allow_navigator_preemption", async () => {
  const { graph, nav2, goTo, goThrough } = await startNavigator({ parameters: { allow_navigator_preemption: true } });
  const first = goTo(9);
  graph.advance(1000);
  const second = goThrough([2, 3]);
  expect([first.ended().status, second.ended().status, nav2.at.x]).toEqual(["aborted", "succeeded", 3]);
});

it("gives last_reached_index as -1 after a failed plan", async () => {
  const plan = '<ComputePathThroughPoses goals="{goals}" path="{path}" last_reached_index="{index}"/>';
  const { nav2, runtime, goThrough } = await withTree(plan);
  nav2.plan = () => aborts(308);
  goThrough([1, 2], "own.xml").ended();
  expect(runtime.runs.blackboard.get("index")).toBe(-1);
});

it("reads Nav2's text forms of a list of goals and a path, and JSON that names its types", () => {
  const text = "0;map;0;map;1;0;0;0;0;0;1;0;map;2;0;0;0;0;0;1";
  const poses = [1, 2].map((x) => ({ header: { frame_id: "map" }, pose: { position: { x } } }));
  expect(posesPort.parse(text)).toMatchObject(poses);
  expect(pathPort.parse(text)).toMatchObject({ header: { frame_id: "map" }, poses });
  const json = '{"__type": "PoseStamped", "header": {"__type": "Header"}, "pose": {"position": {"x": 1, "y": 0}}}';
  expect(posePort.parse(`json:${json}`).pose.position.x).toBe(1);
});
