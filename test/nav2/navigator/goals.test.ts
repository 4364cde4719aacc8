import { describe, expect, it } from "vitest";
import { document } from "../../runtime/harness.js";
import { aborts, endOf, poseAt } from "./scripted-nav2.js";
import { startNavigator } from "./support.js";
import { FOLLOW, PLAN } from "./trees.js";

const lastEnd = (nav2) => endOf(nav2.controller.seen.at(-1).goal.path);

describe("a navigator's goal", () => {
  it("is driven to, with Nav2's feedback on the way", async () => {
    const { graph, nav2, goTo, logs } = await startNavigator();
    const goal = goTo(4);
    graph.advance(2040);
    const { current_pose, distance_remaining, navigation_time, estimated_time_remaining } = goal.feedback;
    expect(current_pose.header.frame_id).toBe("map");
    expect(current_pose.pose.position.x).toBeCloseTo(2, 0);
    expect(distance_remaining).toBeCloseTo(2, 0);
    expect(navigation_time.sec).toBe(2);
    expect(estimated_time_remaining.sec + estimated_time_remaining.nanosec / 1e9).toBeCloseTo(distance_remaining, 3);
    expect(goal.ended()).toMatchObject({ status: "succeeded", error_code: 0 });
    expect([nav2.at.x, nav2.liveGoals(), logs]).toEqual([4, [], []]);
  });

  it("has feedback 20 times a second", async () => {
    const { graph, goTo } = await startNavigator();
    const goal = goTo(9);
    graph.advance(2000);
    expect(goal.feedbackCount).toBe(40);
  });

  it("has the whole way left on a path that comes back beside itself", async () => {
    const { graph, nav2, goTo } = await startNavigator();
    const out = Array.from({ length: 101 }, (_, step) => step / 20);
    const poses = [...out.map((x) => poseAt(x, 0)), ...out.toReversed().map((x) => poseAt(x, 0.1))];
    Object.assign(nav2, { speed: 0, plan: () => ({ result: { path: { poses } } }) });
    const goal = goTo(0);
    const remainingAt = (x, y) => {
      nav2.at = { x, y };
      graph.advance(120);
      return Number(goal.feedback.distance_remaining.toFixed(1));
    };
    expect([remainingAt(0.5, 0.06), remainingAt(3.5, 0.06), remainingAt(4.9, 0.1), remainingAt(3, 0.04)]).toEqual([
      9.6, 6.6, 4.9, 3,
    ]);
  });

  it("counts down the poses that are left", async () => {
    const { until, goThrough } = await startNavigator();
    const goal = goThrough([1, 3, 5]);
    for (const left of [3, 2, 1]) until(() => goal.feedback?.number_of_poses_remaining === left);
    expect(goal.ended().status).toBe("succeeded");
  });

  it("to one pose has no count of poses in its feedback, even if its tree writes the key goals", async () => {
    const list = `<RemovePassedGoals input_goals="{goal}" output_goals="{goals}"/>`;
    const { goTo } = await startNavigator({ files: { "plain.xml": document(`<Sequence>${list}<Spin/></Sequence>`) } });
    expect(Object.keys(goTo(1).ended().feedback)).not.toContain("number_of_poses_remaining");
  });

  it("is put in the global frame when it arrives", async () => {
    const { graph, nav2, send } = await startNavigator();
    nav2.at = { x: 2, y: 0 };
    graph.advance(100);
    send("/navigate_to_pose", { pose: poseAt(3, 0, { frame: "base_link" }) }).ended();
    expect(nav2.at.x).toBe(5);
  });

  it.each([
    ["has no frame", { pose: poseAt(1, 0, { frame: "" }) }, "has no frame"],
    ["is in a frame that TF lacks", { pose: poseAt(1, 0, { frame: "moon" }) }, '"moon"'],
    ["is not a number", { pose: poseAt(NaN) }, "pose.position.x"],
    ["names a file that is not there", { pose: poseAt(1), behavior_tree: "absent.xml" }, "cannot read absent.xml"],
    ["names a tree with a mistake", { pose: poseAt(1), behavior_tree: "typo.xml" }, "typo.xml:1:"],
    ["names a tree that calls this server", { pose: poseAt(1), behavior_tree: "self.xml" }, "which this node serves"],
  ])("is aborted with the reason, and nothing moves, if it %s", async (_, message, reason) => {
    const files = { "typo.xml": document("<Spinn/>"), "self.xml": document(`<NavigateDetour goal="{goal}"/>`) };
    const { nav2, send } = await startNavigator({ files });
    const goal = send("/navigate_to_pose", message).ended();
    expect([goal.status, nav2.story]).toEqual(["aborted", []]);
    expect(goal.error_msg).toContain(reason);
  });

  it("is aborted while the robot's pose is unknown", async () => {
    const { goTo } = await startNavigator({ nav2: { tf: false } });
    expect(goTo(1).ended().error_msg).toContain("TF has no transform");
  });

  it("is cancelled only once the controller has stopped", async () => {
    const { graph, nav2, goTo } = await startNavigator();
    nav2.follow = () => ({ cancelAfterMs: 300 });
    const goal = goTo(9);
    graph.advance(500);
    goal.cancel();
    expect(goal.ended().status).toBe("canceled");
    expect(goal.endedMs).toBeGreaterThan(nav2.controller.seen[0].endedAtMs);
  });

  it("is not called cancelled if the controller drives on", async () => {
    const { graph, nav2, goTo } = await startNavigator();
    nav2.follow = () => ({ cancel: "refuse" });
    const goal = goTo(99);
    graph.advance(500);
    goal.cancel();
    expect(goal.ended().status).toBe("aborted");
    expect(goal.error_msg).toContain("/follow_path is unconfirmed");
  });

  it("can come from goal_pose", async () => {
    const { nav2, runtime, until } = await startNavigator();
    nav2.publish("/goal_pose", "geometry_msgs/msg/PoseStamped", poseAt(2));
    until(() => runtime.status.state === "succeeded");
    expect(nav2.at.x).toBe(2);
  });

  it("goes on under the edited tree after a reload", async () => {
    const { graph, nav2, files, goTo, call } = await startNavigator();
    const goal = goTo(3);
    graph.advance(500);
    files["plain.xml"] = document(`<Sequence><Spin/>${PLAN}${FOLLOW}</Sequence>`);
    call("reload");
    expect([goal.ended().status, nav2.at.x, nav2.spin.goalCount]).toEqual(["succeeded", 3, 1]);
  });

  it.each([
    [false, 0],
    [true, 1],
  ])("reads its tree again if always_reload_bt_xml is %s: %i times", async (always_reload_bt_xml, spins) => {
    const { nav2, files, goTo } = await startNavigator({ parameters: { always_reload_bt_xml } });
    files["plain.xml"] = document("<Spin/>");
    goTo(1).ended();
    expect(nav2.spin.goalCount).toBe(spins);
  });

  it("goes under the keys that the parameters name", async () => {
    const files = { "keys.xml": document(`<ComputePathToPose goal="{target}"/>`) };
    const parameters = { default_nav_to_pose_bt_xml: "keys.xml", goal_blackboard_id: "target" };
    const { goTo, logs } = await startNavigator({ files, parameters });
    expect([goTo(1).ended().status, logs]).toEqual(["succeeded", []]);
  });
});

describe("a second goal", () => {
  it("replaces the first without stopping the robot", async () => {
    const { graph, nav2, goTo } = await startNavigator();
    const first = goTo(9);
    graph.advance(1500);
    const second = goTo(5);
    expect(first.ended()).toMatchObject({ status: "aborted", error_code: 0 });
    expect([second.ended().status, nav2.at.x]).toEqual(["succeeded", 5]);
    expect(nav2.controller.seen.filter(({ cancels }) => cancels > 0)).toEqual([]);
    expect(nav2.planner.seen.length).toBeLessThanOrEqual(6);
  });

  it("interrupts a recovery within two ticks", async () => {
    const { graph, nav2, goTo, until } = await startNavigator();
    nav2.plan = ({ goal }) => (goal.pose.position.x === 9 ? aborts(208) : undefined);
    const first = goTo(9, "recovering.xml");
    until(() => nav2.wait.live.length > 0);
    graph.advance(1000);
    expect(first.feedback.number_of_recoveries).toBe(3);
    const second = goTo(2, "recovering.xml");
    graph.advance(20);
    expect(nav2.wait.seen[0].cancels).toBe(1);
    expect(nav2.planner.seen.at(-1).goal.goal.pose.position.x).toBe(2);
    expect(second.ended()).toMatchObject({ status: "succeeded", feedback: { number_of_recoveries: 0 } });
  });

  it.each([900, 990, 1005, 1020, 1035, 1050, 1065, 1080])(
    "succeeds only at its own pose if it comes at %i ms, around a replan and the first one's arrival",
    async (sentMs) => {
      const { graph, nav2, goTo } = await startNavigator();
      nav2.plan = (_, index) => ({ durationMs: index > 0 ? 40 : 10 });
      goTo(1.05);
      graph.advance(sentMs);
      expect([goTo(2).ended().status, nav2.at.x]).toEqual(["succeeded", 2]);
    },
  );

  it("is driven to by a tree that read the first goal before its controller had a path", async () => {
    const files = { "plain.xml": document(`<Sequence><Spin/><NavigateDirect goal="{goal}"/></Sequence>`) };
    const { nav2, goTo, until } = await startNavigator({ files });
    let asked = false;
    nav2.isValid = () => {
      asked = true;
      return true;
    };
    goTo(1);
    until(() => asked);
    expect([goTo(2).ended().status, nav2.at.x]).toEqual(["succeeded", 2]);
  });

  it.each([
    ["does", 'order="{goal}"', [1, 2]],
    ["does not", 'order="{path}"', [undefined]],
  ])("runs again under a tree of declared leaves only if that reads the goal: it %s", async (_, port, xs) => {
    const files = {
      "plain.xml": document(`<Drive ${port}/>`),
      "leaves.yaml": "Drive: { kind: action, type: nav2_msgs/action/Spin, name: spin, inputs: { order: to } }",
    };
    const { graph, nav2, goTo } = await startNavigator({ files, parameters: { leaves: ["leaves.yaml"] } });
    goTo(1);
    graph.advance(100);
    expect(goTo(2).ended().status).toBe("succeeded");
    expect(nav2.spin.seen.map(({ goal }) => goal.to.pose?.position.x)).toEqual(xs);
  });

  it("aborts the first if it comes 50 ms before that one would arrive", async () => {
    const { nav2, goTo, until } = await startNavigator();
    const first = goTo(1.5);
    until(() => nav2.at.x > 1.44);
    const second = goTo(3).ended();
    expect([first.status, second.status, lastEnd(nav2)]).toEqual(["aborted", "succeeded", 3]);
  });

  it.each(["GoalUpdatedController", "SpeedController"])("is not lost while the child of %s runs", async (gate) => {
    const files = { "plain.xml": document(`<PipelineSequence><${gate}>${PLAN}</${gate}>${FOLLOW}</PipelineSequence>`) };
    const { graph, nav2, goTo } = await startNavigator({ files });
    nav2.plan = () => ({ durationMs: 200 });
    goTo(9);
    graph.advance(100);
    goTo(-3);
    graph.advance(450);
    expect(lastEnd(nav2)).toBe(-3);
  });

  it("is refused with a reason if it names another tree or action, and the first goes on", async () => {
    const { graph, nav2, goTo, goThrough } = await startNavigator();
    const first = goTo(3);
    graph.advance(500);
    const [otherTree, otherAction] = [goTo(-5, "recovering.xml").ended(), goThrough([-5]).ended()];
    expect(otherTree).toMatchObject({ status: "aborted", error_msg: expect.stringContaining("plain.xml") });
    expect(otherAction).toMatchObject({ status: "aborted", error_msg: expect.stringContaining("/navigate_to_pose") });
    expect([first.ended().status, nav2.at.x]).toEqual(["succeeded", 3]);
  });
});

describe("what an earlier goal leaves behind", () => {
  it("never includes its path", async () => {
    const { graph, nav2, goTo } = await startNavigator();
    const first = goTo(9, "if-invalid.xml");
    graph.advance(1500);
    first.cancel();
    first.ended();
    nav2.plan = () => aborts(208);
    expect(goTo(5, "if-invalid.xml").ended()).toMatchObject({ status: "aborted", error_code: 208 });
    expect(nav2.controller.goalCount).toBe(1);
  });

  it("does not include its path when the planner rejects the goal that replaces it", async () => {
    const { graph, nav2, goTo } = await startNavigator();
    goTo(9, "if-invalid.xml");
    graph.advance(500);
    nav2.plan = () => ({ reject: true });
    expect([goTo(5, "if-invalid.xml").ended().status, nav2.controller.goalCount]).toEqual(["aborted", 1]);
  });

  it("never includes its error code", async () => {
    const { nav2, goTo } = await startNavigator();
    nav2.follow = (_, index) => (index === 0 ? aborts(103) : undefined);
    nav2.plan = (_, index) => (index === 1 ? aborts(204) : undefined);
    const goals = [1, 2, 3].map((x) => goTo(x).ended());
    expect(goals.map(({ error_code }) => error_code)).toEqual([103, 204, 0]);
    expect(goals[1].error_msg).toContain("the goal is outside the map");
  });
});

describe("behavior_tree_log", () => {
  it("has the ending and the halts before the result, and tells unnamed nodes apart", async () => {
    const tree = `<Parallel failure_count="1"><Sequence><Wait wait_duration="0.1"/><Wait/></Sequence>${PLAN}</Parallel>`;
    const { nav2, goTo, heard } = await startNavigator({ files: { "plain.xml": document(tree) } });
    nav2.plan = () => ({ ...aborts(208), durationMs: 500 });
    expect(goTo(1).ended().status).toBe("aborted");
    const log = heard["/behavior_tree_log"]
      .flatMap(({ event_log }) => event_log)
      .map((event) => `${event.node_name} ${event.uid} ${event.previous_status} ${event.current_status}`);
    expect(log).toEqual(
      expect.arrayContaining(["Wait 3 RUNNING SUCCESS", "Wait 4 RUNNING IDLE", "Parallel 1 RUNNING FAILURE"]),
    );
  });

  it("is not made while the middleware counts no subscriber", async () => {
    const wrap = (transport) => Object.assign(transport, { hasSubscribers: () => false });
    const { goTo, heard } = await startNavigator({ wrap });
    expect([goTo(1).ended().status, heard["/behavior_tree_log"]]).toEqual(["succeeded", []]);
  });
});
