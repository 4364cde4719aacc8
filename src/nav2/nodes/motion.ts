import {
  defineLeaf,
  type LeafDefinition,
  type Message,
  type SharedContext,
  type Stamp,
  type Steps,
  toSeconds,
  z,
} from "../../node-api.js";
import { defineInstantLeaf, isFalse } from "./instant-leaf.js";

const ODOMETRY = "nav_msgs/msg/Odometry";
const STUCK_M_PER_S2 = -10;

type Vector = { readonly x?: number; readonly y?: number; readonly z?: number };

/** The nodes that read odometry. */
export const motionNodes = [
  defineStopTest("IsStopped", "condition"),
  defineStopTest("CheckStopStatus", "action"),
  defineInstantLeaf({
    id: "IsStuck",
    kind: "condition",
    description: "Succeeds if the last two odometry messages show braking of over 10 m/s², as in a collision.",
    warning: "as in Nav2, silent odometry counts as a robot that is free",
    setup: (leaf) => leaf.shared(acceleration),
    run: (_inputs, _leaf, latest) =>
      latest() < STUCK_M_PER_S2 ? "SUCCESS" : isFalse("The robot has not braked hard."),
  }),
];

/** Lyrical renamed Kilted's condition, and made it an action. */
function defineStopTest(id: string, kind: "action" | "condition"): LeafDefinition {
  return defineLeaf({
    id,
    kind,
    rerun: true,
    description: "Succeeds once the robot has stood for a while, and fails if it moves. Silence counts as standing.",
    warning: "as in Nav2, silent odometry counts as a robot that stands",
    inputs: {
      velocity_threshold: z.number().default(0.01).describe("Metres or radians a second, from which it moves"),
      duration_stopped: z.number().default(1000).describe("Milliseconds for which it must stand"),
    },
    create(leaf) {
      const odometry = leaf.topic(ODOMETRY, leaf.robot.odomTopic);
      return function* (): Steps {
        for (const startS = leaf.elapsedS; ; yield) {
          const { velocity_threshold, duration_stopped } = leaf.read();
          const { linear, angular } = twistOf(odometry.latest?.message);
          const fastest = Math.max(...[linear?.x, linear?.y, angular?.z].map((speed = 0) => Math.abs(speed)));
          leaf.wakeAt(Infinity);
          if (!(fastest < velocity_threshold)) return isFalse(`The robot moves at ${fastest.toFixed(2)} m/s or rad/s.`);
          if (leaf.isDue(startS + duration_stopped / 1000)) return "SUCCESS";
        }
      };
    },
  });
}

/** Shared state: the forward acceleration between the last two odometry messages, by their stamps. */
function acceleration(context: SharedContext): () => number {
  let last: { readonly stampS: number; readonly speed: number } | undefined;
  let latest = 0;
  context.subscribe(ODOMETRY, context.robot.odomTopic, {
    onMessage(message) {
      const stampS = toSeconds((message.header as { stamp: Stamp }).stamp);
      const speed = twistOf(message).linear?.x ?? 0;
      if (last) latest = stampS > last.stampS ? (speed - last.speed) / (stampS - last.stampS) : 0;
      last = { stampS, speed };
    },
  });
  context.checkpoint(
    "acceleration",
    () => ({ last, latest }),
    (saved) => ({ last, latest } = saved),
  );
  return () => latest;
}

/** A scenario's message has only the fields that its author wrote. */
function twistOf(odometry: Message | undefined): { readonly linear?: Vector; readonly angular?: Vector } {
  return (odometry?.twist as { twist?: object } | undefined)?.twist ?? {};
}
