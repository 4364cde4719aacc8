// What a node that has nothing to do costs, with its guardian, beside an rclpy node with an empty 50 Hz timer.
import { setTimeout as sleep } from "node:timers/promises";
import { Rig } from "../ros/support/bare-rig.js";
import { Child } from "../ros/support/child.js";
import { guardianOf } from "../ros/support/guardian.js";
import { document } from "../runtime/harness.js";
import { percentile, processUsage, rounded } from "./measure.js";

const STARTS = 5;
/** Past the first seconds, in which the node looks at the graph more often. */
const WARM_UP_S = 20;
const IDLE_S = 60;

const ours = (body: string) => (rig: Rig) =>
  new Child(process.execPath, ["dist/cli/main.js", "run", rig.file("tree.xml", document(body))], rig.env);

const SIDES = {
  "bt_bridge, a run that waits": ours('<Sleep msec="600000"/>'),
  "bt_bridge, a run that counts every tick": ours(
    '<Sequence><Script code="n := 0"/><KeepRunningUntilFailure><Script code="n += 1"/></KeepRunningUntilFailure></Sequence>',
  ),
  rclpy: (rig: Rig) => new Child("python3", ["-B", `${import.meta.dirname}/peer.py`, "idle"], rig.env),
};

/** Starts it several times in a ROS domain of its own, and leaves the last one running. */
async function start(spawn: (rig: Rig) => Child) {
  const rig = new Rig();
  const startups = [];
  let child;
  for (let round = 0; round < STARTS; round++) {
    await child?.end();
    const startMs = performance.now();
    child = rig.own(spawn(rig));
    while (!(child.stdout + child.stderr).includes("Run 1 started")) await sleep(2);
    startups.push(performance.now() - startMs);
  }
  const { pid } = child.process;
  return { rig, pids: [pid, guardianOf(pid)].filter(Boolean), startMs: Math.round(percentile(startups, 0.5)) };
}

export async function run() {
  const sides = [];
  for (const [name, spawn] of Object.entries(SIDES)) sides.push({ name, ...(await start(spawn)) });
  const total = (pids: number[], figure: string) => pids.reduce((sum, pid) => sum + processUsage(pid)[figure], 0);
  await sleep(WARM_UP_S * 1000);
  const before = sides.map(({ pids }) => total(pids, "cpuS"));
  await sleep(IDLE_S * 1000);
  const rows = sides.map(({ name, pids, startMs }, index) => [
    name,
    {
      processes: pids.length,
      "start to first tick ms": startMs,
      "CPU %": rounded(((total(pids, "cpuS") - before[index]) / IDLE_S) * 100),
      "PSS MB": total(pids, "pssMb"),
      "the node's RSS MB": processUsage(pids[0]).rssMb,
    },
  ]);
  for (const { rig } of sides) await rig.end();
  return Object.fromEntries(rows);
}
