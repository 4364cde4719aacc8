// The node's memory while 10,000 scans of 120 kB come in and go out. Run it on each middleware.
import { connect } from "../../src/adapters/rcl/connect.js";
import { heapMb, processUsage } from "./measure.js";

const SCANS = 10_000;
const SCAN = { name: "/scan", type: "sensor_msgs/msg/LaserScan" };
/** For the other kinds of sequence: of strings, and of numbers inside a sequence of messages. */
const MOVE = { name: "/move", type: "trajectory_msgs/msg/JointTrajectory" };

export async function run() {
  const { transport } = await connect([], console.error);
  transport.open(
    [SCAN, MOVE].flatMap((topic) => [
      { kind: "publisher", ...topic, latched: false },
      { kind: "subscription", ...topic, qos: "reliable", delivery: "every" },
    ]),
  );
  const scan = { ranges: new Float32Array(15_000), intensities: new Float32Array(15_000) };
  const move = {
    joint_names: new Array(100).fill("joint".repeat(20)),
    points: new Array(10).fill({ positions: new Float64Array(100) }),
  };
  const rows = {};
  let heard = 0;
  await new Promise<void>((resolve) => {
    const send = () => {
      transport.send({ kind: "publish", topic: MOVE.name, message: move });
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
