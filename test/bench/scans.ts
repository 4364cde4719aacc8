// The node's memory while 10,000 scans of 120 kB come in and go out. Run it on each middleware.
import { connect } from "../../src/adapters/rcl/connect.js";
import { heapMb, processUsage } from "./measure.js";

const SCANS = 10_000;
const SCAN = { name: "/scan", type: "sensor_msgs/msg/LaserScan" };
const NAMES = { name: "/names", type: "sensor_msgs/msg/JointState" };

export async function run() {
  const { transport } = await connect([], console.error);
  transport.open(
    [SCAN, NAMES].flatMap((topic) => [
      { kind: "publisher", ...topic, latched: false },
      { kind: "subscription", ...topic, qos: "reliable", delivery: "every" },
    ]),
  );
  const scan = { ranges: new Float32Array(15_000), intensities: new Float32Array(15_000) };
  const names = { name: new Array(100).fill("joint".repeat(20)) };
  const rows = {};
  let heard = 0;
  await new Promise<void>((resolve) => {
    const send = () => {
      transport.send({ kind: "publish", topic: NAMES.name, message: names });
      transport.send({ kind: "publish", topic: SCAN.name, message: scan });
    };
    transport.start(1000, (event) => {
      if (event.kind === "tick" && heard === 0) send();
      if (event.kind !== "message" || event.topic !== SCAN.name) return;
      if (++heard % 2000 === 0)
        rows[`${heard} scans`] = { "heap MB": heapMb(), "RSS MB": processUsage(process.pid).rssMb };
      if (heard < SCANS) send();
      else resolve();
    });
  });
  await transport.close();
  console.log(process.env.RMW_IMPLEMENTATION ?? "the default middleware");
  return rows;
}
