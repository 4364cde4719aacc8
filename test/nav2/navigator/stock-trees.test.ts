import { existsSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { readText } from "../../../src/app/files.js";
import { inspectSpec } from "../../../src/check/load-spec.js";
import { nav2Leaves } from "../../../src/nav2/nodes/leaves.js";
import { aborts, endOf } from "./scripted-nav2.js";
import { startNavigator } from "./support.js";

const FOLDER = fileURLToPath(new URL("../../../../shared/trees/", import.meta.url));
const jazzy = (name) => `${FOLDER}nav2-jazzy/${name}`;
const DEFAULT = jazzy("navigate_to_pose_w_replanning_and_recovery.xml");
const treesOf = (release) =>
  existsSync(FOLDER) ? readdirSync(`${FOLDER}nav2-${release}`).filter((name) => name.endsWith(".xml")) : [];

function check(release) {
  return treesOf(release).flatMap((name) => {
    const file = `${FOLDER}nav2-${release}/${name}`;
    return inspectSpec(readText(file), { file, models: nav2Leaves, knownKeys: ["goal", "goals"] }, []).diagnostics;
  });
}

describe.skipIf(!existsSync(FOLDER))("Nav2's stock trees", () => {
  it("check with no error and no warning on Jazzy", () => {
    expect([treesOf("jazzy").length, check("jazzy")]).toEqual([12, []]);
  });

  it.each([
    ["kilted", 12, "ComputeRoute"],
    ["main", 17, "ValidatePath"],
  ])("have only their missing nodes named on %s", (release, count, example) => {
    const errors = check(release).filter(({ severity }) => severity === "error");
    const missing = new Set(errors.map(({ message }) => message));
    expect(errors.filter(({ code }) => code !== "unknown-node")).toEqual([]);
    expect(missing.size).toBe(count);
    expect(missing).toContain(`unknown node "${example}"`);
  });

  it.each(treesOf("jazzy").filter((name) => !/follow_point|calibration/.test(name)))("%s arrives", async (name) => {
    const { nav2, goTo, goThrough, logs } = await startNavigator();
    const goal = name.includes("through") ? goThrough([2, 12], jazzy(name)) : goTo(12, jazzy(name));
    expect([goal.ended().status, nav2.at.x, nav2.liveGoals(), logs]).toEqual(["succeeded", 12, [], []]);
    expect(goal.feedback.number_of_recoveries).toBe(0);
  });

  it("follow_point.xml stops a metre short, and goes on until it is cancelled", async () => {
    const { nav2, goTo, until } = await startNavigator();
    const goal = goTo(5, jazzy("follow_point.xml"));
    until(() => nav2.controller.seen.some(({ status }) => status === "succeeded"));
    expect([goal.status, Math.round(nav2.at.x)]).toEqual([undefined, 4]);
    goal.cancel();
    expect(goal.ended().status).toBe("canceled");
  });

  it("odometry_calibration.xml drives three squares", async () => {
    const { nav2, goTo } = await startNavigator();
    expect(goTo(0, jazzy("odometry_calibration.xml")).ended().status).toBe("succeeded");
    expect(nav2.story).toEqual(Array(12).fill(["drive_on_heading", "spin"]).flat());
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
