import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect } from "vitest";
import { Child } from "./support/child.js";
import { type BridgeOptions, it, type Rig } from "./support/rig.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const READER = fileURLToPath(new URL("read_recording.py", import.meta.url));
const DRIVE = '<NavigateDetour goal="5;0"/>';

/** The private ROS has these. A sourced one may not. */
const hasMcap = spawnSync("python3", ["-c", "import mcap, jsonschema"]).status === 0;

async function run(rig: Rig, command: string, ...args: string[]) {
  const child = rig.own(new Child(command, args, rig.env));
  const code = await child.exited;
  expect(child.stdout, child.stderr).not.toBe("");
  return { code, ...JSON.parse(child.stdout) };
}

const cli = (rig: Rig, ...args: string[]) => run(rig, process.execPath, MAIN, ...args, "--json");

/** Extracts the latest run, and gives the exit code and the output of `test` on that. */
async function testExtracted(rig: Rig, record: string) {
  const output = join(rig.folder, "run.test.yaml");
  const extract = rig.own(new Child(process.execPath, [MAIN, "extract", record, "-o", output], rig.env));
  expect(await extract.exited, extract.stdout + extract.stderr).toBe(0);
  const test = rig.own(new Child(process.execPath, [MAIN, "test", output], rig.env));
  return [await test.exited, test.stdout];
}

function startRecorded(rig: Rig, options: BridgeOptions) {
  const record = join(rig.folder, "recordings");
  const bridge = rig.bridge({ ...options, parameters: { ...options.parameters, record } });
  const exit = () => {
    bridge.signal("SIGINT");
    return bridge.exited;
  };
  return { bridge, record, exit };
}

describe.concurrent("a run on real ROS replays with no difference", { timeout: 180_000 }, () => {
  it("through a blocked path and an aborted detour, and Python's mcap reads it", async ({ rig, skip }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    const result = { error_code: 208, error_msg: "no valid path" };
    await peer.scriptAction("navigate_to_pose", { duration: 0.5, outcome: "aborted", result });
    const tree = `<Fallback><NavigateDirect goal="{goal}"/><NavigateDetour goal="{goal}"/></Fallback>`;
    const { bridge, record, exit } = startRecorded(rig, { peer, tree, parameters: { "blackboard.goal": "5;0" } });
    await peer.sees("follow_path", "accepted");
    await peer.nav2({ blocked: true });
    await bridge.finishes();
    await exit();

    const replayed = await cli(rig, "replay", record);
    expect(replayed).toMatchObject({ code: 0, difference: null, reachedExit: true });
    expect(await cli(rig, "why", record)).toMatchObject({
      outcome: "failed",
      reason: { node: "Fallback/NavigateDetour", code: "ABORTED", message: expect.stringContaining("no valid path") },
      failures: [{ code: "PATH_BLOCKED", keys: { goal: "goal" } }, { code: "ABORTED" }],
      goals: [{ outcome: "canceled" }, { outcome: "aborted" }],
    });
    const edited = rig.file(
      "edited.xml",
      `<root BTCPP_format="4"><BehaviorTree ID="Main">${tree.replaceAll("Fallback", "Sequence")}</BehaviorTree></root>`,
    );
    expect(await cli(rig, "replay", record, "--tree", edited)).toMatchObject({ code: 1 });
    expect(await testExtracted(rig, record)).toEqual([0, expect.stringContaining("1 passed")]);

    skip(!hasMcap, "Python lacks mcap or jsonschema");
    const read = await run(rig, "python3", "-B", READER, replayed.recording);
    expect(read).toMatchObject({ code: 0, format: "2", indexed: read.streamed, statistics: read.streamed });
    expect(read.steps).toBe(replayed.inputs);
  });

  it("through a server's death and restart, and a refused cancel at exit", async ({ rig }) => {
    const [peer, first] = [rig.peer(), rig.peer()];
    await first.nav2({ speed: 0 });
    const { bridge, record, exit } = startRecorded(rig, { peer, tree: `<Retry num_attempts="-1">${DRIVE}</Retry>` });
    await first.sees("navigate_to_pose", "accepted");
    first.signal("SIGKILL");
    await peer.nav2({ speed: 0 });
    await peer.scriptAction("navigate_to_pose", { cancel: "refuse" });
    await bridge.logs("SERVER_LOST");
    await peer.sees("navigate_to_pose", "accepted");
    expect(await exit()).toBe(3);
    expect(await cli(rig, "replay", record)).toMatchObject({ code: 0, reachedExit: true });
    const { goals, failures } = await cli(rig, "why", record);
    expect(failures[0].code).toBe("SERVER_LOST");
    expect(goals.at(-1)).toMatchObject({ state: "unconfirmed", trouble: { code: "CANCEL_REFUSED" } });
  });

  it("on simulated time that jumps back, with remapped names and a laser scan", async ({ rig }) => {
    const peer = rig.peer();
    await peer.clock();
    // With no stamp. One from after the jump could overtake /clock, and the scan would rightly be stale.
    const header = { stamp: { sec: 0, nanosec: 0 } };
    await peer.stream("front/scan", "sensor_msgs/msg/LaserScan", { header, ranges: [0.1, 2.5], range_max: 0.1 });
    const leaves = rig.file(
      "leaves.yaml",
      "Scan: { kind: topic, type: sensor_msgs/msg/LaserScan, name: scan, max_age: 30, outputs: { ranges: ranges } }",
    );
    const { bridge, record, exit } = startRecorded(rig, {
      peer,
      tree: '<ReactiveSequence><Scan ranges="{ranges}"/><Sleep msec="600000"/></ReactiveSequence>',
      parameters: { use_sim_time: true, leaves: [leaves] },
      rosArgs: ["-r", "scan:=front/scan"],
    });
    await bridge.shows("blackboard", ({ values }) => values.ranges);
    await peer.clock({ jump_to: 5 });
    await bridge.finishes();
    await exit();
    expect(await cli(rig, "replay", record)).toMatchObject({ code: 0, reachedExit: true });
    expect(await cli(rig, "why", record)).toMatchObject({ outcome: "stopped", reason: { code: "CLOCK_JUMP" } });
  });

  it("from the first run in the parts that the cap has left, with a leaf on a camera", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 5 });
    const data = [...randomBytes(100)];
    await peer.stream("camera", "sensor_msgs/msg/Image", { width: 10, height: 10, data });
    const leaves = rig.file(
      "leaves.yaml",
      "Camera: { kind: topic, type: sensor_msgs/msg/Image, name: camera, max_age: 30, outputs: { width: width } }",
    );
    const { bridge, record, exit } = startRecorded(rig, {
      peer,
      tree: '<ReactiveSequence><Camera width="{width}"/><NavigateDetour goal="{goal}"/></ReactiveSequence>',
      parameters: { leaves: [leaves], record_max_mb: 0.4, "blackboard.goal": "5;0" },
    });
    await bridge.finishes();
    const [first] = readdirSync(record).sort();
    while (readdirSync(record).includes(first)) {
      const noise = randomBytes(50_000).toString("base64");
      await bridge.send("set_blackboard", { noise, mark: noise.slice(0, 9) });
      await bridge.shows("blackboard", ({ values }) => values.mark === noise.slice(0, 9));
    }
    await bridge.send("run", { id: "back", values: { goal: "1;0", noise: null } });
    await bridge.shows("status", ({ run, state }) => run === "back" && state === "succeeded");
    await exit();
    expect(await cli(rig, "replay", record)).toMatchObject({ code: 0, startedAt: ["back"], reachedExit: true });
    expect(await testExtracted(rig, record)).toEqual([0, expect.stringContaining("1 passed")]);
  });

  it("after kill -9, up to the last second, and the next process ends its goal", async ({ rig, skip }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    const { bridge, record } = startRecorded(rig, { peer, tree: DRIVE, parameters: { guardian_timeout: 0 } });
    const statuses = await bridge.output("status");
    await peer.sees("navigate_to_pose", "accepted");
    const before = statuses.length;
    await bridge.shows("status", () => statuses.length > before + 2);
    bridge.signal("SIGKILL");
    const lastHeard = statuses.at(-1)?.stamp;
    await bridge.exited;
    const replayed = await cli(rig, "replay", record);
    expect(replayed).toMatchObject({ code: 0, reachedExit: false });

    const next = startRecorded(rig, { peer, tree: DRIVE, parameters: { autostart: false } });
    await next.bridge.logs("has ended (canceled)");
    await next.exit();
    expect(await cli(rig, "replay", record)).toMatchObject({ code: 0, reachedExit: true });
    const story = await cli(rig, "why", record);
    expect(story).toMatchObject({ outcome: "unfinished", goals: [{ outcome: "canceled", afterRestart: true }] });
    expect(story.stamp + story.seconds).toBeGreaterThan(lastHeard - 1);

    skip(!hasMcap, "Python lacks mcap or jsonschema");
    const read = await run(rig, "python3", "-B", READER, replayed.recording);
    expect([read.indexed, read.steps]).toEqual([null, replayed.inputs]);
  });

  it("up to where the disk refused it, and the robot arrives all the same", async ({ rig }) => {
    const peer = rig.peer();
    await peer.nav2({ speed: 0 });
    const { bridge, record, exit } = startRecorded(rig, { peer, tree: DRIVE });
    await peer.sees("navigate_to_pose", "accepted");
    // A limit on the size of its files fails a write as a full disk does, and needs no privileges.
    expect(spawnSync("prlimit", [`--pid=${bridge.process.pid}`, "--fsize=1000"]).status).toBe(0);
    await bridge.logs(/The recording .* has stopped: file too large/);
    await peer.nav2({ speed: 5 });
    expect(await bridge.finishes()).toMatchObject({ state: "succeeded" });
    expect(await exit()).toBe(0);
    expect(await cli(rig, "replay", record)).toMatchObject({ code: 0, reachedExit: false });
  });
});

it("leaves no recording when the tree does not load", async ({ rig }) => {
  const { bridge, record } = startRecorded(rig, { peer: rig.peer(), tree: "<Misspelt/>" });
  expect([await bridge.exited, readdirSync(record)]).toEqual([2, []]);
});
