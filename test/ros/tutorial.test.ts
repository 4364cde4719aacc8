import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { readTutorial, TutorialReader } from "../tutorial-steps.js";
import { it } from "./support/rig.js";
import { until } from "./support/until.js";

const APP = join(import.meta.dirname, "../..");

it("the run in docs/tutorial.md fails as it shows, and why tells the cause", async ({ rig }) => {
  const { withoutRos, onRos } = readTutorial(process.env.BT_BRIDGE_CHECKOUT ?? APP);
  const reader = new TutorialReader(rig.folder, [process.execPath, join(APP, "dist/cli/main.js")], rig.env);
  onTestFinished(async () => {
    for (const shell of reader.shells) await shell.end();
  });
  // The earlier commands have a test of their own. Their files are all that the run needs.
  await reader.follow(withoutRos.filter(({ language }) => language !== "sh" && language !== "text"));
  await reader.follow(onRos, (robot) => until(() => robot.stdout.includes("ready")));
  expect(await Promise.all(reader.shells.slice(1).map(({ exited }) => exited))).toEqual([1, 0]);
});
