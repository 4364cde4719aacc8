import { describe, expect } from "vitest";
import { pathThrough, poseAt } from "../nav2/navigator/scripted-nav2.js";
import { it } from "./support/rig.js";

const isKilted = process.env.ROS_DISTRO === "kilted";
const THROUGH = ["navigate_through_poses", "nav2_msgs/action/NavigateThroughPoses"] as const;
const STATUSES = 'input_waypoint_statuses="{waypoint_statuses}" output_waypoint_statuses="{waypoint_statuses}"';

const TREE = `<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence>
  <SmootherSelector default_smoother="gentle" selected_smoother="{smoother}"/>
  ${isKilted ? `<RemoveInCollisionGoals service_name="costs" input_goals="{goals}" output_goals="{goals}" ${STATUSES}/>` : ""}
  <ComputePathThroughPoses goals="{goals}" path="{path}"/>
  <SmoothPath unsmoothed_path="{path}" smoothed_path="{path}" smoother_id="{smoother}"/>
  <Spin disable_collision_checks="true"/>
  <FollowPath path="{path}" path_handler_id="not_before_lyrical"/>
</Sequence></BehaviorTree></root>`;

describe(`Nav2's nodes on ${process.env.ROS_DISTRO}`, () => {
  it("send that release's messages to rclpy doubles, as a navigator", async ({ rig }) => {
    const peer = rig.peer("/robot1");
    const serve = (name, type, result = {}) =>
      peer.serveAction(name, `nav2_msgs/action/${type}`, { duration: 0.05, result });
    await peer.nav2({ servers: false });
    await serve("compute_path_through_poses", "ComputePathThroughPoses", { path: pathThrough(0, 3) });
    await serve("smooth_path", "SmoothPath", { path: pathThrough(0, 1, 3) });
    await serve("spin", "Spin");
    await serve("follow_path", "FollowPath");
    if (isKilted)
      await peer.serveService("costs", "nav2_msgs/srv/GetCosts", { response: { success: true, costs: [254, 0] } });
    const tree = rig.file("through.xml", TREE);
    const parameters = { navigator: true, default_nav_through_poses_bt_xml: tree };
    rig.bridge({ peer, tree, parameters, rosArgs: ["-r", "__node:=bt_navigator", "-r", "/tf:=tf"] });
    for (const id of [1, 3])
      await peer.call("bt_navigator/change_state", "lifecycle_msgs/srv/ChangeState", { transition: { id } });

    const goals = [poseAt(2), poseAt(3)];
    const poses = isKilted ? { goals } : goals;
    const { status, result } = await (await peer.sendGoal(...THROUGH, { poses })).result();
    const goalOf = async (name) => (await peer.sees(name, "accepted")).goal;
    expect(status).toBe("succeeded");
    expect((await goalOf("compute_path_through_poses")).goals).toMatchObject(isKilted ? { goals: [poseAt(3)] } : goals);
    expect((await goalOf("smooth_path")).smoother_id).toBe("gentle");
    expect((await goalOf("spin")).disable_collision_checks).toBe(isKilted || undefined);
    expect((await goalOf("follow_path")).path.poses).toHaveLength(3);
    expect(result.waypoint_statuses?.map((each) => each.waypoint_status)).toEqual(isKilted ? [2, 1] : undefined);

    const broken = await peer.sendGoal(...THROUGH, { poses, behavior_tree: "missing.xml" });
    expect(await broken.result()).toMatchObject({ status: "aborted", result: { error_code: isKilted ? 9101 : 0 } });
  });
});
