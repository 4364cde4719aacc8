import { describe, expect, it } from "vitest";
import { flattenParameters, nodeParametersSchema, readParameters } from "../../../src/app/node-parameters.js";

const installed = { read: () => "", packageShare: (name) => `/opt/share/${name}` };
const read = (given, files = installed) =>
  readParameters(new Map(Object.entries({ navigator: true, ...given })), undefined, files);

describe("bt_navigator's parameters", () => {
  it("are read without a warning, and the default trees are the installed Nav2's", () => {
    const { parameters, warnings } = read({
      odom_topic: "/wheels",
      bt_loop_duration: 25,
      default_server_timeout: 20,
      default_cancel_timeout: 20,
      wait_for_service_timeout: 1000,
      action_server_result_timeout: 900,
      transform_tolerance: 0.1,
      enable_stamped_cmd_vel: true,
      autostart: true,
      navigators: ["to_pose", "navigate_through_poses"],
      "to_pose.plugin": "nav2_bt_navigator/NavigateToPoseNavigator",
      "to_pose.enable_groot_monitoring": true,
      plugin_lib_names: ["nav2_spin_action_bt_node"],
      error_code_name_prefixes: ["spin"],
    });
    expect(warnings).toEqual([]);
    expect(flattenParameters(parameters)).toMatchObject({
      navigator: true,
      navigators: ["navigate_to_pose", "navigate_through_poses"],
      default_nav_to_pose_bt_xml:
        "/opt/share/nav2_bt_navigator/behavior_trees/navigate_to_pose_w_replanning_and_recovery.xml",
      odom_topic: "/wheels",
      tick_rate_hz: 40,
      autostart: false,
      groot2_port: 1667,
      error_code_names: ["spin_error_code"],
    });
  });

  it.each([
    [{ default_server_timeout: 20 }, 2],
    [{ default_server_timeout: 5000 }, 5],
    [{ default_server_timeout: 5000, accept_timeout: 1 }, 1],
  ])("%j give a server %d s to accept", (given, seconds) => {
    expect(read(given).parameters.accept_timeout).toBe(seconds);
  });

  it("come through a recording unchanged", () => {
    const { parameters } = read({});
    expect(nodeParametersSchema.parse(JSON.parse(JSON.stringify(parameters)))).toEqual(parameters);
  });

  it.each([
    [{ plugin_lib_names: ["my_nodes"] }, '"my_nodes" cannot be loaded'],
    [{ navigators: ["navigate_to_pose", "cover"], "cover.plugin": "my::Cover" }, '"cover" is a C++ plugin'],
    [{ default_nav_to_pose_xml: "a.xml" }, 'did you mean "default_nav_to_pose_bt_xml"'],
    [{ default_bt_xml_filename: "a.xml" }, 'its name is now "default_nav_to_pose_bt_xml"'],
    [{ "navigate_to_pose.default_nav_to_pose_bt_xml": "a.xml" }, "directly under ros__parameters"],
    [
      { "navigate_to_pose.path_blackboard_id": "a", "navigate_through_poses.path_blackboard_id": "b" },
      'both navigators use the key "a"',
    ],
  ])("get a warning for %j", (given, warning) => {
    expect(read(given).warnings).toEqual([expect.stringContaining(warning)]);
  });

  it.each([
    [{ bt_loop_duration: 0 }, '"bt_loop_duration" cannot be 0'],
    [{ always_reload_bt_xml: "yes" }, '"always_reload_bt_xml" cannot be "yes"'],
    [{ navigator: "on" }, '"navigator" cannot be "on"'],
  ])("are refused for %j", (given, message) => {
    expect(() => read(given)).toThrow(message);
  });

  it("say what to do where Nav2's trees are not installed", () => {
    expect(() => read({}, { ...installed, packageShare: () => undefined })).toThrow(/nav2_bt_navigator.*_bt_xml/);
  });

  it("take YAML's off for a recording or a port", () => {
    const { parameters } = read({ record: false, monitor_port: false, groot2_port: false });
    expect(parameters).toMatchObject({ record: "", monitor_port: 0, groot2_port: 0 });
  });
});
