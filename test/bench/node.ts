// The node on real ROS, beside an rclpy client that does the same.
import { defineLeaf } from "../../src/nodes/define-leaf.js";
import { percentile, rounded } from "./measure.js";
import { runOnRos, startPeer } from "./on-ros.js";

const HALTS = 200;
const TICKS_BEFORE_HALT = 3;
const nowMs = () => Number(process.hrtime.bigint()) / 1e6;

async function ourClient(withPaths: boolean) {
  const [halts, ticks] = [[], []];
  let ticksActive = 0;
  const Gate = defineLeaf({
    id: "Gate",
    kind: "condition",
    create: () => () => {
      if (ticksActive < TICKS_BEFORE_HALT) return "SUCCESS";
      ticksActive = 0;
      halts.push(nowMs());
      return { code: "HALT", message: "" };
    },
  });
  const Work = defineLeaf({
    id: "Work",
    create(leaf) {
      const action = leaf.action("test_msgs/action/Fibonacci", "work");
      if (withPaths) leaf.topic("nav_msgs/msg/Path", "plan");
      return function* () {
        const ticket = action.send({});
        for (; !ticket.verdict; yield) if (ticket.goal.state === "active") ticksActive += 1;
        return "SUCCESS";
      };
    },
  });
  const tree = `<Repeat num_cycles="${HALTS}"><ForceSuccess><ReactiveSequence><Gate/><Work/></ReactiveSequence></ForceSuccess></Repeat>`;
  await runOnRos(tree, [Gate, Work], 100, (event) => {
    if (event.input?.kind === "tick" && event.tick > 0) ticks.push(event.steadyMs);
  });
  return { halts, ticks };
}

async function theirClient() {
  const client = startPeer("client", String(HALTS));
  await client.exited;
  return client.lines[0];
}

async function haltRow(client: () => Promise<{ halts: number[]; ticks: number[] }>) {
  const server = startPeer("server");
  const { halts, ticks } = await client().finally(() => server.end());
  const cancels = server.lines.flatMap(({ cancelMs }) => cancelMs ?? []);
  const latencies = halts.map((haltMs) => (cancels.find((cancelMs) => cancelMs >= haltMs) ?? Infinity) - haltMs);
  const jitter = ticks.slice(1).map((tickMs, index) => Math.abs(tickMs - ticks[index] - 10));
  return {
    "halt p50 ms": rounded(percentile(latencies, 0.5)),
    "halt p99 ms": rounded(percentile(latencies, 0.99)),
    "jitter p50 ms": rounded(percentile(jitter, 0.5)),
    "jitter p99 ms": rounded(percentile(jitter, 0.99)),
  };
}

export async function run() {
  const rows = { bt_bridge: await haltRow(() => ourClient(false)), rclpy: await haltRow(theirClient) };
  const paths = startPeer("paths");
  rows["bt_bridge, paths at 5 Hz"] = await haltRow(() => ourClient(true));
  rows["rclpy, paths at 5 Hz"] = await haltRow(theirClient);
  await paths.end();
  return rows;
}
