// 10,000 goals with random halts on real ROS, against a server that keeps results for 1 s.
import { setTimeout as sleep } from "node:timers/promises";
import { runOnRos, startPeer } from "./on-ros.js";
import { soak } from "./soak-tree.js";

export async function run() {
  const { tree, leaves, observer, report } = soak(10_000);
  const server = startPeer("server");
  try {
    await runOnRos(tree, leaves, 100, observer);
    await sleep(1500);
  } finally {
    await server.end();
  }
  report(server.lines.findLast((line) => "running" in line).running);
}
