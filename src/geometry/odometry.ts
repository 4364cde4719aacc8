import type { SharedContext } from "../nodes/host.js";
import type { Message } from "../ros/message.js";
import type { Point2D } from "./pose.js";

const WINDOW_S = 0.3;

/** A `SharedState` of the robot's speed in metres a second: as in Nav2, the mean of the last 0.3 s of its odometry. */
export function smoothedSpeed(host: SharedContext): () => number {
  return meanSpeed(host, (odometry) => odometry);
}

/** The same, with `look` applied to each message first. */
export function meanSpeed(host: SharedContext, look: (odometry: Message) => Message): () => number {
  let recent: { readonly heardS: number; readonly velocity: Point2D }[] = [];
  const topic = host.subscribe("nav_msgs/msg/Odometry", host.robot.odomTopic, {
    onMessage(odometry) {
      const { twist } = look(odometry);
      // A scenario's message has only the fields that its author wrote.
      const velocity = { x: 0, y: 0, ...(twist as { twist?: { linear?: Point2D } } | undefined)?.twist?.linear };
      recent = recent.filter(({ heardS }) => host.monotonicS - heardS <= WINDOW_S);
      recent.push({ heardS: host.monotonicS, velocity });
    },
  });
  host.checkpoint(
    "speed",
    () => recent,
    (saved) => {
      recent = saved;
    },
  );
  const mean = (axis: "x" | "y"): number =>
    recent.reduce((sum, { velocity }) => sum + velocity[axis] / recent.length, 0);
  return () => (topic.latest ? Math.hypot(mean("x"), mean("y")) || 0 : 0);
}
