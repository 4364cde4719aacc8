import { existsSync, readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { ScriptedServer } from "../../../src/adapters/memory/scripted-server.js";
import { readText } from "../../../src/app/files.js";
import { inspectSpec } from "../../../src/check/load-spec.js";
import { nav2Leaves } from "../../../src/nav2/nodes/leaves.js";
import { poseAt } from "../navigator/scripted-nav2.js";
import { startNavigator } from "../navigator/support.js";
import { STOCK_FOLDER, STOCK_RELEASES } from "./support.js";

const trees = STOCK_RELEASES.flatMap((release) =>
  (existsSync(STOCK_FOLDER) ? readdirSync(`${STOCK_FOLDER}nav2-${release}`) : [])
    .filter((name) => name.endsWith(".xml"))
    .map((name) => `nav2-${release}/${name}`),
);

/** The route starts and ends a metre from the robot and its goal, so that the trees plan a first and a last mile. */
function serveRoutes(graph) {
  const serve = (name, type, result) =>
    new ScriptedServer(graph, {
      name,
      type: `nav2_msgs/action/${type}`,
      script: (goal) => ({ durationMs: 10, result: result(goal) }),
    });
  const { header } = poseAt(0);
  const poses = [1, 3, 5].map((x) => poseAt(x));
  const nodes = poses.map(({ pose }) => ({ position: pose.position }));
  serve("/compute_route", "ComputeRoute", () => ({ path: { header, poses }, route: { header, nodes } }));
  serve("/smooth_path", "SmoothPath", ({ path }) => ({ path }));
}

describe.skipIf(!existsSync(STOCK_FOLDER))("the stock trees of every release", () => {
  it("check with no error", () => {
    const options = { models: nav2Leaves, knownKeys: ["goal", "goals"] };
    const diagnostics = trees.flatMap(
      (file) => inspectSpec(readText(STOCK_FOLDER + file), { file, ...options }, []).diagnostics,
    );
    expect([trees.length, diagnostics.filter(({ severity }) => severity === "error")]).toEqual([53, []]);
  });

  it.each(trees.filter((name) => !/follow_point|calibration/.test(name)))("%s arrives", async (name) => {
    const { graph, nav2, goTo, goThrough } = await startNavigator();
    serveRoutes(graph);
    nav2.speed = 2;
    const goal = name.includes("through") ? goThrough([2, 6], STOCK_FOLDER + name) : goTo(6, STOCK_FOLDER + name);
    expect([goal.ended().status, nav2.at.x, nav2.liveGoals()]).toEqual(["succeeded", 6, []]);
    expect(goal.feedback.number_of_recoveries).toBe(0);
  });

  it.each(trees.filter((name) => name.includes("follow_point")))(
    "%s stops a metre short, and goes on",
    async (name) => {
      const { nav2, goTo, until } = await startNavigator();
      const goal = goTo(5, STOCK_FOLDER + name);
      until(() => nav2.controller.seen.some(({ status }) => status === "succeeded"));
      expect([goal.status, Math.round(nav2.at.x)]).toEqual([undefined, 4]);
      goal.cancel();
      expect(goal.ended().status).toBe("canceled");
    },
  );

  it.each(trees.filter((name) => name.includes("calibration")))("%s drives three squares", async (name) => {
    const { nav2, goTo } = await startNavigator();
    expect(goTo(0, STOCK_FOLDER + name).ended().status).toBe("succeeded");
    expect(nav2.story).toEqual(Array(12).fill(["drive_on_heading", "spin"]).flat());
  });
});
