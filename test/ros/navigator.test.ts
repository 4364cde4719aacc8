import { describe, expect } from "vitest";
import { pathThrough, poseAt } from "../nav2/navigator/scripted-nav2.js";
import { replanning, TREES } from "../nav2/navigator/trees.js";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const TO_POSE = ["navigate_to_pose", "nav2_msgs/action/NavigateToPose"] as const;

/** The node as bt_navigator, with a whole Nav2 parameter file, among rclpy doubles. It is active when this returns. */
async function startNavigator(rig) {
  const peer = rig.peer("/robot1");
  const planned = { duration: 0.05, result: { path: pathThrough(0, 1, 2) } };
  await peer.nav2({ servers: false });
  await peer.serveAction("compute_path_to_pose", "nav2_msgs/action/ComputePathToPose", planned);
  await peer.serveAction("follow_path", "nav2_msgs/action/FollowPath", { single_goal: true, cancel_after: 0.3 });
  const file = rig.file(
    "nav2.yaml",
    `bt_navigator:
  ros__parameters:
    bt_loop_duration: 20
    default_server_timeout: 20
    default_nav_through_poses_bt_xml: ${rig.file("through.xml", TREES["through.xml"])}
    navigate_to_pose:
      plugin: "nav2_bt_navigator::NavigateToPoseNavigator"
local_costmap:
  local_costmap:
    ros__parameters:
      whole_numbers: [1, 2]
`,
  );
  const rosArgs = ["-r", "__node:=bt_navigator", "-r", "/tf:=tf", "--params-file", file];
  const node = rig.bridge({ peer, tree: replanning(), parameters: { navigator: true }, rosArgs });
  const bond = await peer.echo("bond", "bond/msg/Status");
  const log = await peer.echo("behavior_tree_log", "nav2_msgs/msg/BehaviorTreeLog");
  const change = (id) =>
    peer.call("bt_navigator/change_state", "lifecycle_msgs/srv/ChangeState", { transition: { id } });
  expect([await change(1), await change(3)]).toEqual([{ success: true }, { success: true }]);
  return { peer, node, bond, log, change };
}

describe.concurrent("the navigator on real ROS", () => {
  it("bonds, drives a goal, is preempted, and reports feedback, errors and its log", async ({ rig }) => {
    const { peer, node, bond, log } = await startNavigator(rig);
    expect(await until(() => bond[0])).toMatchObject({ id: "bt_navigator", active: true });
    const first = await peer.sendGoal(...TO_POSE, { pose: poseAt(9) });
    await until(() => first.feedback.find(({ distance_remaining }) => distance_remaining === 2));
    expect(node.stderr).not.toMatch(/unknown and has no effect/);

    const second = await peer.sendGoal(...TO_POSE, { pose: poseAt(2) });
    expect((await first.result()).status).toBe("aborted");
    await peer.scriptAction("follow_path", { duration: 0.1 });
    expect(await second.result()).toMatchObject({ status: "succeeded", result: { error_code: 0 } });

    await peer.scriptAction("compute_path_to_pose", { outcome: "aborted", result: { error_code: 204 } });
    const third = await peer.sendGoal(...TO_POSE, { pose: poseAt(50) });
    expect(await third.result()).toMatchObject({ status: "aborted", result: { error_code: 204 } });
    await until(() =>
      log.some(({ event_log }) => event_log.some((e) => e.uid === 1 && e.current_status === "FAILURE")),
    );
  });

  it("stops the robot before it answers a cancel or a deactivate, and takes goal_pose", async ({ rig }) => {
    const { peer, bond, change } = await startNavigator(rig);
    const goal = await peer.sendGoal(...TO_POSE, { pose: poseAt(9) });
    await peer.sees("follow_path", "accepted");
    await goal.cancel();
    expect((await goal.result()).status).toBe("canceled");
    expect(peer.story("follow_path").at(-1)).toBe("canceled");

    await peer.publish("goal_pose", "geometry_msgs/msg/PoseStamped", poseAt(3));
    await peer.sees("follow_path", "accepted", 2);
    expect(await change(4)).toEqual({ success: true });
    expect(peer.story("follow_path").at(-1)).toBe("canceled");
    await until(() => bond.at(-1)?.active === false);
    expect((await peer.sendGoal(...TO_POSE, { pose: poseAt(1) })).goalId).toBeNull();
  });
});
