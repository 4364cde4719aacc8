import { describe, expect, it } from "vitest";
import { document } from "../../runtime/harness.js";
import { aborts, poseAt } from "./scripted-nav2.js";
import { startNavigator } from "./support.js";
import { PLAN, replanning } from "./trees.js";

const [PENDING, COMPLETED, FAILED] = [0, 1, 3];

/** Of each release, only the fields by which it is known, and those that Humble lacks. */
const FIELDS = {
  humble: { FollowPath_Goal: [], NavigateToPose_Result: ["result"], BehaviorTreeStatusChange: ["node_name"] },
  jazzy: { FollowPath_Goal: ["progress_checker_id"] },
  kilted: { FollowPath_Goal: ["progress_checker_id"], Spin_Goal: ["disable_collision_checks"] },
  lyrical: { FollowPath_Goal: ["progress_checker_id", "path_handler_id"] },
};

function startOn(release, options = {}) {
  function describeType(name) {
    const fields = FIELDS[release][name.split("/").at(-1)];
    return (
      fields && { name, fields: Object.fromEntries(["path", ...fields].map((field) => [field, { type: "bool" }])) }
    );
  }
  return startNavigator({ ...options, wrap: (transport) => Object.assign(transport, { describe: describeType }) });
}

const statusesOf = ({ waypoint_statuses }) => waypoint_statuses?.map(({ waypoint_status }) => waypoint_status);

describe("the navigator, on each release", () => {
  it.each([
    ["humble", undefined, undefined, 0],
    ["jazzy", 0, 0, 0],
    ["kilted", 9001, 9002, 9101],
    ["lyrical", 9001, 9002, 9101],
  ])("gives %s's codes for a tree that does not load, and a frame that TF lacks", async (release, ...codes) => {
    const { goTo, goThrough, send } = await startOn(release);
    const goals = [
      goTo(1, "absent.xml"),
      send("/navigate_to_pose", { pose: poseAt(1, 0, { frame: "moon" }) }),
      goThrough([1], "absent.xml"),
    ];
    expect(goals.map((goal) => goal.ended().error_code)).toEqual(codes);
  });

  it.each([
    ["jazzy", 0],
    ["kilted", 703],
  ])("looks for codes in the keys that %s does", async (release, code) => {
    const files = { "plain.xml": document(`<ForceFailure><Script code="spin_error_code := 703"/></ForceFailure>`) };
    const { goTo } = await startOn(release, { files });
    expect(goTo(1).ended().error_code).toBe(code);
  });

  it("gives the lowest of several codes", async () => {
    const code = "compute_path_error_code := 208; follow_path_error_code := 105";
    const files = { "plain.xml": document(`<ForceFailure><Script code="${code}"/></ForceFailure>`) };
    const { goTo } = await startOn("jazzy", { files });
    expect(goTo(1).ended().error_code).toBe(105);
  });

  it.each([
    ["jazzy", undefined, undefined, undefined],
    ["kilted", [PENDING, PENDING], [COMPLETED, COMPLETED], [FAILED, FAILED]],
  ])("tells on %s what became of each pose", async (release, atFirst, arrived, failed) => {
    const { graph, nav2, goThrough } = await startOn(release);
    const goal = goThrough([2, 4]);
    graph.advance(100);
    expect([statusesOf(goal.feedback), statusesOf(goal.ended())]).toEqual([atFirst, arrived]);
    nav2.plan = () => aborts(308);
    expect(statusesOf(goThrough([8, 9]).ended())).toEqual(failed);
  });

  it.each([
    ["kilted", undefined, undefined],
    ["lyrical", 0.25, 0],
  ])("passes on the controller's tracking errors on %s, but not to the next goal", async (release, error, later) => {
    const tree = replanning().replace("<FollowPath", '<FollowPath tracking_feedback="{tracking_feedback}"');
    const files = { "plain.xml": document(tree), "plan.xml": document(PLAN) };
    const { graph, nav2, goTo } = await startOn(release, { files });
    const tracking_feedback = { position_tracking_error: 0.25, heading_tracking_error: 0.25 };
    nav2.follow = () => ({ feedback: { tracking_feedback } });
    const goal = goTo(1);
    graph.advance(300);
    expect([goal.feedback.position_tracking_error, goal.feedback.heading_tracking_error]).toEqual([error, error]);
    goal.ended();
    expect(goTo(2, "plan.xml").ended().feedback.position_tracking_error).toBe(later);
  });

  it.each([
    ["humble", false],
    ["jazzy", true],
  ])("logs a node's uid on %s: %s", async (release, hasUid) => {
    const { goTo, heard } = await startOn(release);
    goTo(1).ended();
    expect("uid" in heard["/behavior_tree_log"][0].event_log[0]).toBe(hasUid);
  });
});
