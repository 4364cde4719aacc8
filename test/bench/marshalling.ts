// How long a 2,000-pose path holds up the thread that sends or receives it, beside rclpy in the same run.
// Needs ROS: test/ros/run.sh --exec npx tsx test/bench/marshalling.ts
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { loadavg } from "node:os";
import { performance } from "node:perf_hooks";
import { createInterface } from "node:readline";
import { connect } from "../../src/adapters/rcl/connect.js";

const POSES = 2000;
const ROUNDS = 100;
const TYPE = "nav_msgs/msg/Path";

interface Round {
  sendMs: number;
  receiveMs: number;
}

function summarise(rounds: Round[], half: keyof Round) {
  const sorted = rounds.map((round) => round[half]).sort((a, b) => a - b);
  const at = (share: number) => Number(sorted[Math.ceil(sorted.length * share) - 1]?.toFixed(1));
  return { medianMs: at(0.5), p95Ms: at(0.95), firstMs: Number(rounds[0]?.[half].toFixed(1)) };
}

export async function run() {
  const header = { stamp: { sec: 1, nanosec: 2 }, frame_id: "map" };
  const poses = Array.from({ length: POSES }, (_, index) => ({
    header,
    pose: { position: { x: index * 0.05, y: 1, z: 0 }, orientation: { x: 0, y: 0, z: 0, w: 1 } },
  }));
  const events = new EventEmitter();
  const { transport } = await connect([], (error) => events.emit("error", error));
  const peer = spawn("python3", ["-B", `${import.meta.dirname}/marshalling.py`], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const peerLines = createInterface({ input: peer.stdout });
  const next = (emitter: EventEmitter, name: string) => once(emitter, name, { signal: AbortSignal.timeout(30_000) });
  const ours: Round[] = [];
  const theirs: Round[] = [];
  try {
    transport.open([
      { kind: "publisher", name: "/there", type: TYPE, latched: false },
      { kind: "subscription", name: "/back", type: TYPE, qos: "reliable", delivery: "every" },
    ]);
    transport.start(1000, (event) => {
      if (event.kind !== "message") return;
      events.emit(
        (event.message.poses as unknown[]).length === POSES ? "path" : "greeting",
        performance.eventLoopUtilization(),
      );
    });
    const greeting = setInterval(() => transport.send({ kind: "publish", topic: "/there", message: {} }), 200);
    await next(events, "greeting").finally(() => clearInterval(greeting));

    while (ours.length < ROUNDS) {
      const answers = Promise.all([next(events, "path"), next(peerLines, "line")]);
      const startMs = performance.now();
      transport.send({ kind: "publish", topic: "/there", message: { header, poses } });
      const sendMs = performance.now() - startMs;
      // All the time that the event loop is busy until the path is back counts as receiving it.
      const sent = performance.eventLoopUtilization();
      const [[received], [line]] = await answers;
      ours.push({ sendMs, receiveMs: received.active - sent.active });
      theirs.push(JSON.parse(line));
    }
  } finally {
    peer.kill();
    await transport.close();
  }
  return [
    { name: "send, bt_bridge", ...summarise(ours, "sendMs") },
    { name: "send, rclpy", ...summarise(theirs, "sendMs") },
    { name: "receive, bt_bridge", ...summarise(ours, "receiveMs") },
    { name: "receive, rclpy", ...summarise(theirs, "receiveMs") },
  ];
}

if (process.argv[1] === import.meta.filename) {
  console.table(await run());
  console.log(`${POSES} poses, ${ROUNDS} rounds, load average ${loadavg()[0]?.toFixed(1)}`);
}
