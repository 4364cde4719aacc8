import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { aborts } from "../nav2/navigator/scripted-nav2.js";
import { startNavigator } from "../nav2/navigator/support.js";
import { STOCK_FOLDER } from "../nav2/nodes/support.js";
import { commands, scratch } from "../record/support.js";

const { why } = commands;
const DEFAULT = `${STOCK_FOLDER}nav2-jazzy/navigate_to_pose_w_replanning_and_recovery.xml`;

/** `work` drives the navigator, whose recording this gives. */
async function record(work) {
  const file = join(scratch().folder, "run.mcap");
  const navigator = await startNavigator({ parameters: { record: file } });
  work(navigator);
  await navigator.recording.close();
  return file;
}

describe("why, of a navigator", () => {
  it("calls a goal that a new path took the place of replaced", async () => {
    const file = await record(({ goTo }) => goTo(5).ended());
    const { text } = await why(file);
    expect(text).toContain("The goal of FollowPath on /follow_path was replaced by a newer one");
    expect(text).not.toContain("aborted");
  });

  it("finds a run by the id of the goal that took it over", async () => {
    const file = await record(({ graph, goTo }) => {
      goTo(5);
      graph.advance(300);
      goTo(1).ended();
    });
    const { text } = await why(file, { run: "2".padStart(32, "c") });
    expect(text).toMatch(/^Run c+1 .*succeeded.*0\.3 s {2}The newer goal c+2 took the run over/s);
  });

  it("lists a refused goal as a run, and gives the refusal at its time", async () => {
    const file = await record(({ graph, nav2, goTo }) => {
      goTo(0.5).ended();
      nav2.tf = false;
      graph.advance(3000);
      goTo(2).ended();
      graph.advance(1000);
    });
    const { runs } = await why.json(file, { list: true });
    expect(runs.map(({ outcome }) => outcome)).toEqual(["succeeded", "refused"]);
    const { text } = await why(file, { at: String(runs[1].askedStamp + 0.5) });
    expect(text).toMatch(
      /^A goal \(id \w+\) was refused at .*\nCause: REFUSED: The transform from "base_link" to "map"/,
    );
  });

  it.skipIf(!existsSync(DEFAULT)).each([
    ["the controller's abort that no recovery helps with", 103],
    ["the controller's abort, though its recoveries failed last", 105],
  ])("names, as the result does on Nav2's default tree, %s", async (_, code) => {
    let goal;
    const file = await record(({ nav2, goTo }) => {
      nav2.follow = () => aborts(code);
      goal = goTo(5, DEFAULT).ended();
    });
    const { reason } = await why.json(file);
    expect(reason).toMatchObject({ node: expect.stringMatching(/FollowPath\/FollowPath$/), code: "ABORTED" });
    expect(goal).toMatchObject({ error_code: code, error_msg: `${reason.node}: ABORTED: ${reason.message}` });
  });
});
