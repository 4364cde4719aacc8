// What the navigator and a camera leaf record on real ROS, and what that costs. recorded_robot.py is their robot.
import { ok } from "node:assert";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { McapIndexedReader, TempBuffer } from "@mcap/core";
import { findRecordings } from "../../src/record/find-recordings.js";
import { readRecording } from "../../src/record/read-recording.js";
import { TREES } from "../nav2/navigator/trees.js";
import { Rig } from "../ros/support/bare-rig.js";
import { Child } from "../ros/support/child.js";
import { until } from "../ros/support/until.js";
import { document } from "../runtime/harness.js";
import { processUsage, rounded } from "./measure.js";

const MAIN = "dist/cli/main.js";
const WARM_UP_S = 15;
/** Two of the robot's trips. */
const MEASURED_S = 62;
const CAMERA = "Camera: { kind: topic, type: sensor_msgs/msg/Image, name: camera, max_age: 5, outputs: { image: . } }";
const WATCHING = '<ReactiveSequence><Camera image="{image}"/><Sleep msec="3600000"/></ReactiveSequence>';

function start(role: "idle" | "driving" | "camera", records: boolean) {
  const rig = new Rig();
  const folder = records ? join(rig.folder, "recordings") : undefined;
  const tree = rig.file("tree.xml", role === "camera" ? document(WATCHING) : TREES["recovering.xml"]);
  const own =
    role === "camera"
      ? [`leaves:=${rig.file("leaves.yaml", CAMERA)}`, "tick_rate_hz:=100"]
      : [
          "navigator:=true",
          "autostart_node:=true",
          "bt_loop_duration:=10",
          `default_nav_through_poses_bt_xml:=${tree}`,
        ];
  const parameters = [...own, ...(folder ? [`record:=${folder}`] : [])].flatMap((parameter) => ["-p", parameter]);
  rig.own(new Child("python3", ["-B", `${import.meta.dirname}/recorded_robot.py`, role], rig.env));
  const node = rig.own(new Child(process.execPath, [MAIN, "run", tree, "--ros-args", ...parameters], rig.env));
  const sample = () => ({
    ...processUsage(node.process.pid),
    bytes: folder ? readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) : 0,
  });
  return { name: `${role}, ${records ? "recorded" : "not recorded"}`, rig, node, folder, sample };
}

/** How often a frame or a path came, to show that the robot did its part. */
async function countArrivals(folder: string, fromMs: number) {
  const [recording] = await findRecordings([folder]);
  let count = 0;
  for await (const { input, wallMs } of readRecording(recording)) {
    if (wallMs >= fromMs && (input?.topic === "/camera" || input?.result?.path)) count += 1;
  }
  return count;
}

/** The sides run at the same time, each in a ROS domain of its own. */
async function measure(sides: ReturnType<typeof start>[]) {
  try {
    for (const { node } of sides) await until(() => /navigator is active|Run 1 started/.test(node.stderr));
    await sleep(WARM_UP_S * 1000);
    const [before, fromMs] = [sides.map(({ sample }) => sample()), Date.now()];
    await sleep(MEASURED_S * 1000);
    const after = sides.map(({ sample }) => sample());
    for (const { node } of sides) node.signal("SIGINT");
    const rows = {};
    for (const [index, { name, node, folder }] of sides.entries()) {
      ok((await node.exited) === 0, node.stderr);
      const perS = (figure: string) => (after[index][figure] - before[index][figure]) / MEASURED_S;
      rows[name] = { "CPU %": rounded(100 * perS("cpuS"), 1), "RSS MB": after[index].rssMb };
      if (folder === undefined) continue;
      const replayed = JSON.parse(String(execFileSync(process.execPath, [MAIN, "replay", folder, "--json"])));
      Object.assign(rows[name], {
        "MB an hour": rounded(((perS("bytes") + (await indexBytesPerS(folder))) * 3600) / 1e6, 1),
        "frames or paths a second": rounded((await countArrivals(folder, fromMs)) / MEASURED_S, 1),
        replays: replayed.ok && replayed.reachedExit,
      });
    }
    return rows;
  } finally {
    for (const { rig } of sides) await rig.end();
  }
}

/** A file's index is written only when it ends, so its growth alone would leave that out. */
async function indexBytesPerS(folder: string) {
  const [name] = readdirSync(folder);
  const { chunkIndexes, statistics } = await McapIndexedReader.Initialize({
    readable: new TempBuffer(readFileSync(join(folder, name))),
  });
  // The size of a Chunk Index record, by the MCAP specification.
  const bytes = chunkIndexes.reduce((sum, { messageIndexOffsets }) => sum + 77 + 10 * messageIndexOffsets.size, 0);
  return bytes / (Number(statistics.messageEndTime - statistics.messageStartTime) / 1e9);
}

export async function run() {
  return {
    ...(await measure([start("idle", true), start("driving", true), start("driving", false)])),
    ...(await measure([start("camera", true)])),
  };
}
