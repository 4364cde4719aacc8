// How long a halt takes to reach an rclpy server while the built node is flooded.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "../../src/adapters/rcl/connect.js";
import { Child } from "../ros/support/child.js";
import { until } from "../ros/support/until.js";
import { percentile, processUsage, rounded } from "./measure.js";
import { startPeer } from "./on-ros.js";

const HALTS = 10;
const nowMs = () => Number(process.hrtime.bigint()) / 1e6;

const LEAVES = `
Work: { kind: action, type: test_msgs/action/Fibonacci, name: work }
IsClear: { kind: topic, type: std_msgs/msg/Bool, name: clear, max_age: 600, outputs: { clear: data }, succeed_if: clear }
`;
const TREES = `<root BTCPP_format="4" main_tree_to_execute="Main">
  <BehaviorTree ID="Main"><ReactiveSequence><IsClear/><Work/></ReactiveSequence></BehaviorTree>
  <BehaviorTree ID="Large"><Sequence>${"<AlwaysSuccess/>".repeat(2000)}</Sequence></BehaviorTree>
</root>`;
const HUGE = JSON.stringify({ huge: Object.fromEntries(Array.from({ length: 100_000 }, (_, n) => [`k${n}`, n])) });

export async function run() {
  const folder = mkdtempSync(`${tmpdir()}/bt-bridge-`);
  writeFileSync(`${folder}/tree.xml`, TREES);
  writeFileSync(`${folder}/leaves.yaml`, LEAVES);
  const server = startPeer("server");
  const parameters = ["-p", `leaves:=${folder}/leaves.yaml`, "-p", "autostart:=false", "-p", `record:=${folder}`];
  const node = new Child("dist/cli/main.js", ["run", `${folder}/tree.xml`, "--ros-args", ...parameters], process.env);
  const { transport } = await connect(["--ros-args", "-r", "__node:=operator"], console.error);
  let isRunning = false;
  transport.open([
    { kind: "publisher", name: "/clear", type: "std_msgs/msg/Bool", latched: true },
    { kind: "publisher", name: "/bt_bridge/run", type: "std_msgs/msg/String", latched: false },
    { kind: "publisher", name: "/bt_bridge/set_blackboard", type: "std_msgs/msg/String", latched: false },
    { kind: "serviceClient", name: "/bt_bridge/stop", type: "std_srvs/srv/Trigger" },
  ]);
  transport.send({ kind: "watchAction", server: "/work" });
  transport.start(1000, (event) => {
    if (event.kind === "goalStatuses") isRunning = event.goals.some(({ status }) => status === "accepted");
  });
  const publish = (topic: string, data: unknown) => transport.send({ kind: "publish", topic, message: { data } });
  const cancels = () => server.lines.flatMap(({ cancelMs }) => cancelMs ?? []);

  async function haltMs(halt: () => void, burst: () => void) {
    publish("/clear", true);
    await sleep(100);
    publish("/bt_bridge/run", "{}");
    await until(() => isRunning);
    await sleep(300 + Math.random() * 20);
    const count = cancels().length;
    burst();
    const startMs = nowMs();
    halt();
    await until(() => cancels().length > count && !isRunning);
    return cancels()[count] - startMs;
  }

  async function row(burst = () => {}) {
    const [byGuard, byStop] = [[], []];
    const [startMs, { cpuS }] = [nowMs(), processUsage(node.process.pid)];
    const stop = () => transport.send({ kind: "callService", server: "/bt_bridge/stop", requestId: 0, request: {} });
    for (let round = 0; round < HALTS; round++) {
      byGuard.push(await haltMs(() => publish("/clear", false), burst));
      byStop.push(await haltMs(stop, burst));
    }
    return {
      "guard, median ms": rounded(percentile(byGuard, 0.5), 1),
      "guard, worst ms": rounded(percentile(byGuard, 1), 1),
      "~/stop, median ms": rounded(percentile(byStop, 0.5), 1),
      "~/stop, worst ms": rounded(percentile(byStop, 1), 1),
      "CPU %": rounded(((processUsage(node.process.pid).cpuS - cpuS) / (nowMs() - startMs)) * 1e5, 1),
    };
  }

  try {
    await until(() => transport.hasSubscribers("/bt_bridge/run") && transport.hasSubscribers("/clear"));
    await sleep(4000);
    const rows = { "no flood": await row() };
    const statuses = startPeer("statuses");
    await until(() => statuses.lines.length > 0);
    rows["10,000 ended goals at 50 Hz"] = await row().finally(() => statuses.end());
    let missing = 0;
    rows["100 runs of missing trees"] = await row(() => {
      for (let count = 0; count < 100; count++) publish("/bt_bridge/run", `{"tree": "Missing${missing++}"}`);
    });
    publish("/bt_bridge/set_blackboard", HUGE);
    await sleep(2000);
    rows["a value of 100,000 keys"] = await row();
    console.log(`False alarms: ${node.stderr.match(/SERVER_LOST|unconfirmed|STALLED/g)?.length ?? 0}`);
    return rows;
  } finally {
    await node.end();
    await server.end();
    await transport.close();
    rmSync(folder, { recursive: true });
  }
}
