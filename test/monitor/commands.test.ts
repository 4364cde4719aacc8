import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { showRecording } from "../../src/cli/show-recording.js";
import { findRecordings } from "../../src/record/find-recordings.js";
import { recordFor, scratch } from "../record/support.js";
import { Child } from "../ros/support/child.js";
import { until } from "../ros/support/until.js";
import { buildPage } from "./build-page.js";
import { startWatched, view } from "./support.js";

const MAIN = join(import.meta.dirname, "../../src/cli/main.ts");

function start(...args) {
  const child = new Child(process.execPath, ["--import", "tsx", MAIN, ...args], process.env);
  onTestFinished(() => child.end());
  return Object.assign(child, { url: () => until(() => /http:\S+\//.exec(child.stdout + child.stderr)?.[0]) });
}

beforeAll(buildPage, 120_000);

describe("--monitor", { timeout: 120_000 }, () => {
  it("shows the demo as it drives, stays up afterwards, and shows its recording", async () => {
    const { folder } = scratch();
    const demo = start("demo", "open", "--record", `${folder}/run.mcap`, "--monitor");
    const { frames } = await view(await demo.url());
    await vi.waitUntil(() => demo.stdout.includes("until Ctrl-C"), { timeout: 90_000 });
    expect(new Set(frames.map(({ map }) => map?.robot.x)).size).toBeGreaterThan(10);
    const late = await view(await demo.url());
    expect(await until(() => late.frames[0])).toMatchObject({ status: { state: "succeeded" }, exitCode: 0 });
    demo.signal("SIGINT");
    expect(await demo.exited).toBe(0);

    const replay = start("replay", `${folder}/run.mcap`, "--monitor");
    const at = async (seconds) => (await fetch(`${await replay.url()}frame?at=${seconds}`)).json();
    expect(await at(2)).toMatchObject({ status: { state: "running" }, goals: [{ state: "active" }] });
    expect(await at(999)).toMatchObject({ status: { state: "succeeded" } });
    replay.signal("SIGINT");
    expect(await replay.exited).toBe(0);
  });

  it("says that a folder holds several recordings", async () => {
    const record = `${scratch().folder}/`;
    for (const tree of ["<AlwaysFailure/>", "<AlwaysSuccess/>"]) await recordFor(100, tree, { record });
    const replay = start("replay", record, "--monitor");
    expect(await (await fetch(`${await replay.url()}frame?at=9`)).json()).toMatchObject({
      status: { state: "succeeded" },
    });
    expect(replay.stdout).toMatch(/^The folder holds 2 recordings, and the newest is shown.*\n {2}\S+\.mcap\n/);
  });

  it("tells its progress through a recording that takes long to read", async () => {
    const recordings = await findRecordings([await recordFor(1000, "<AlwaysSuccess/>")]);
    const { monitor } = await startWatched("<AlwaysSuccess/>");
    let calls = 0;
    const told = vi.spyOn(console, "error").mockImplementation(() => {});
    vi.spyOn(performance, "now").mockImplementation(() => 5000 * ++calls);
    onTestFinished(() => void vi.restoreAllMocks());
    // The port is taken, so it ends once it has read all.
    await expect(showRecording(recordings, Number(new URL(monitor.url).port))).rejects.toThrow("in use");
    expect(told).toHaveBeenLastCalledWith("Reading run.mcap: 100%");
  });

  it("names a port that is in use, with no stack trace", async () => {
    const { monitor } = await startWatched("<AlwaysSuccess/>");
    const demo = start("demo", "--monitor", new URL(monitor.url).port);
    expect(await demo.exited).toBe(2);
    expect(demo.stderr).toMatch(/^bt-bridge: .*the port is in use.*\n$/);
  });
});
