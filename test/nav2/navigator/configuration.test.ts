import { describe, expect, it } from "vitest";
import { fromParameterValue, toParameterValue } from "../../../src/runtime/parameter-value.js";
import { document } from "../../runtime/harness.js";
import { aborts } from "./scripted-nav2.js";
import { startNavigator } from "./support.js";

async function start(options = {}) {
  const navigator = await startNavigator({ files: { "spin.xml": document("<Spin/>") }, ...options });
  const { call, transition } = navigator;
  return {
    ...navigator,
    set: (name, value) => call("set_parameters", { parameters: [{ name, value: toParameterValue(value) }] }).results[0],
    get: (name) => fromParameterValue(call("get_parameters", { names: [name] }).values[0]),
    reset: () => ["deactivate", "cleanup", "configure", "activate"].map((label) => transition(label).success),
  };
}

describe("ros2 param set on the navigator", () => {
  it.each([
    ["default_nav_to_pose_bt_xml", ({ goTo }) => goTo(1)],
    ["default_nav_through_poses_bt_xml", ({ goThrough }) => goThrough([1])],
  ])("changes %s at the next configure, and not before", async (name, go) => {
    const navigator = await start();
    const { nav2, set, get, reset } = navigator;
    expect([set(name, "spin.xml").successful, get(name)]).toEqual([true, "spin.xml"]);
    expect([go(navigator).ended().status, nav2.spin.seen.length]).toEqual(["succeeded", 0]);
    expect(reset()).toEqual([true, true, true, true]);
    expect([go(navigator).ended().status, nav2.spin.seen.length]).toEqual(["succeeded", 1]);
  });

  it("does not activate with a tree that cannot be loaded, and does once that is mended", async () => {
    const { set, transition, logs } = await start({ active: false });
    const bringUp = () => ["configure", "activate"].map((label) => transition(label).success);
    set("default_nav_to_pose_bt_xml", "missing.xml");
    expect([bringUp(), logs]).toEqual([[true, false], [expect.stringContaining("missing.xml")]]);
    set("default_nav_to_pose_bt_xml", "spin.xml");
    transition("cleanup");
    expect(bringUp()).toEqual([true, true]);
  });

  it("lists bt_loop_duration, and ticks by it", async () => {
    const { call, set, get, reset, runtime } = await start();
    expect(call("list_parameters", { prefixes: [], depth: 0 }).result.names).toContain("bt_loop_duration");
    expect(get("bt_loop_duration")).toBe(10);
    set("bt_loop_duration", 40);
    reset();
    expect([runtime.pacer.tickPeriodMs, get("tick_rate_hz")]).toEqual([40, 25]);
  });

  it("takes the keys of the error codes as Kilted's prefixes too", async () => {
    const { nav2, goTo, set, get, reset } = await start();
    nav2.plan = () => aborts(208);
    expect(goTo(1).ended().error_code).toBe(208);
    set("error_code_name_prefixes", ["spin"]);
    reset();
    expect([get("error_code_names"), goTo(1).ended().error_code]).toEqual([["spin_error_code"], 0]);
  });

  it.each([
    ["bt_loop_duration", 0, "cannot be 0"],
    ["default_nav_to_pose_bt_xml", "", "a tree's file or its ID"],
    ["always_reload_bt_xml", "yes", "expected boolean"],
    ["global_frame", "world", "Restart the node"],
  ])("refuses %s = %j", async (name, value, reason) => {
    const { set, get } = await start();
    const before = get(name);
    expect([set(name, value), get(name)]).toEqual([
      { successful: false, reason: expect.stringContaining(reason) },
      before,
    ]);
  });
});
