// The guardian on real ROS: how soon an rclpy server has the cancel after kill -9, and what the guardian costs meanwhile.
import { setTimeout as sleep } from "node:timers/promises";
import { Rig } from "../ros/support/bare-rig.js";
import { guardianOf } from "../ros/support/guardian.js";
import { percentile, processUsage, rounded } from "./measure.js";

const KILLS = 20;
const IDLE_S = 30;
const ACTION = "navigate_to_pose";

export async function run() {
  const rig = new Rig();
  const peer = rig.peer();
  await peer.nav2({ speed: 0 });
  const latencies = { "kill -9": [], "SIGINT, which the node handles itself": [] };
  let goals = 0;

  async function drive() {
    const bridge = rig.bridge({ peer, tree: '<NavigateDetour goal="5;0"/>' });
    await peer.sees(ACTION, "accepted", ++goals);
    return bridge;
  }

  async function end(bridge, signal) {
    const signalledMs = performance.timeOrigin + performance.now();
    bridge.signal(signal);
    const { atMs } = await peer.sees(ACTION, "cancel", goals);
    await bridge.exited;
    return atMs - signalledMs;
  }

  const bridge = await drive();
  const pids = { guardian: guardianOf(bridge.process.pid), node: bridge.process.pid };
  await sleep(10_000);
  const before = { guardian: processUsage(pids.guardian), node: processUsage(pids.node) };
  await sleep(IDLE_S * 1000);
  const costs = Object.entries(pids).map(([name, pid]) => {
    const { cpuS, pssMb } = processUsage(pid);
    return [name, { "CPU % while driving": rounded(((cpuS - before[name].cpuS) / IDLE_S) * 100), "PSS MB": pssMb }];
  });
  console.table(Object.fromEntries(costs));
  await end(bridge, "SIGINT");

  for (let round = 0; round < KILLS; round++) {
    latencies["kill -9"].push(await end(await drive(), "SIGKILL"));
    if (round % 4 === 0) latencies["SIGINT, which the node handles itself"].push(await end(await drive(), "SIGINT"));
  }
  await rig.end();
  const rows = Object.entries(latencies).map(([name, values]) => [
    name,
    {
      runs: values.length,
      "cancel at the server, p50 ms": rounded(percentile(values, 0.5), 1),
      "max ms": rounded(Math.max(...values), 1),
    },
  ]);
  return Object.fromEntries(rows);
}
