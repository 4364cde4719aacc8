import { existsSync, readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readText } from "../../../src/app/files.js";
import { inspectSpec } from "../../../src/check/load-spec.js";
import { nav2Leaves } from "../../../src/nav2/nodes/leaves.js";
import { STOCK_FOLDER } from "../nodes/support.js";
import { aborts, endOf } from "./scripted-nav2.js";
import { startNavigator } from "./support.js";

const jazzy = (name) => `${STOCK_FOLDER}nav2-jazzy/${name}`;
const DEFAULT = jazzy("navigate_to_pose_w_replanning_and_recovery.xml");
const treesOf = (release) =>
  existsSync(STOCK_FOLDER) ? readdirSync(`${STOCK_FOLDER}nav2-${release}`).filter((name) => name.endsWith(".xml")) : [];

function check(release) {
  return treesOf(release).flatMap((name) => {
    const file = `${STOCK_FOLDER}nav2-${release}/${name}`;
    return inspectSpec(readText(file), { file, models: nav2Leaves, knownKeys: ["goal", "goals"] }, []).diagnostics;
  });
}

describe.skipIf(!existsSync(STOCK_FOLDER))("Nav2's stock trees", () => {
  it("check with no error and no warning on Jazzy", () => {
    expect([treesOf("jazzy").length, check("jazzy")]).toEqual([12, []]);
  });

  it("the default tree wraps around its recoveries, and ends with the planner's error", async () => {
    const { nav2, goTo } = await startNavigator();
    nav2.plan = () => aborts(208);
    const goal = goTo(5, DEFAULT).ended();
    expect(nav2.story.filter((name) => /spin|wait|backup|local/.test(name)).join(" ")).toBe(
      "clear_local spin wait backup clear_local spin",
    );
    expect(goal).toMatchObject({ status: "aborted", error_code: 208, error_msg: expect.stringContaining("no path") });
  });

  it("the default tree leaves its Wait for a new goal", async () => {
    const { graph, nav2, goTo, until } = await startNavigator();
    nav2.plan = () => aborts(208);
    goTo(5, DEFAULT);
    until(() => nav2.wait.live.length > 0);
    graph.advance(1000);
    goTo(2, DEFAULT);
    graph.advance(20);
    expect([nav2.wait.seen[0].cancels, nav2.planner.seen.at(-1).goal.goal.pose.position.x]).toEqual([1, 2]);
  });

  it.each(treesOf("jazzy").filter((name) => name.includes("invalid")))("%s follows no old path", async (name) => {
    const { graph, nav2, goTo } = await startNavigator();
    const first = goTo(9, jazzy(name));
    graph.advance(1500);
    first.cancel();
    first.ended();
    nav2.plan = () => aborts(208);
    expect(goTo(5, jazzy(name)).ended()).toMatchObject({ status: "aborted", error_code: 208 });
    expect(nav2.controller.seen.map(({ goal }) => endOf(goal.path))).toEqual([9]);
  });
});
