import type { Stamp } from "../../ros/time.js";
import type { Handle } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { Subscription } from "./topics.js";

// rcl's kinds of clock.
const ROS_TIME = 1;
const STEADY_TIME = 3;
const NS_PER_SEC = 1_000_000_000n;
/** Node's timers count whole milliseconds, which is too coarse for a shorter period. */
const SHORTEST_SLEEP_MS = 10;
/** For the same reason they can wake early, which would cost a second sleep. */
const EARLY_WAKE_MS = 0.5;

export function nsToStamp(ns: bigint): Stamp {
  return { sec: Number(ns / NS_PER_SEC), nanosec: Number(ns % NS_PER_SEC) };
}

/** The node's ROS time, which is the system's or the simulator's, and the timer that runs on it. */
export class RosTime {
  readonly clock: Handle;
  readonly #node: RosNode;
  readonly #timerClock: Handle;
  #sleeping: NodeJS.Timeout | undefined;

  constructor(node: RosNode, useSimTime: boolean) {
    this.#node = node;
    this.clock = node.addon.createClock(ROS_TIME);
    // A timer on the system's time would stall when that is set back.
    this.#timerClock = useSimTime ? this.clock : node.addon.createClock(STEADY_TIME);
    if (useSimTime) this.#followSimulator();
  }

  nowNs(): bigint {
    return this.#node.addon.clockGetNow(this.clock);
  }

  /** Periods that were missed, in a stall or a jump, are not made up. */
  every(periodMs: number, callback: () => void): void {
    const { addon, context } = this.#node;
    const timer = addon.createTimer(this.#timerClock, context.handle, BigInt(Math.round(periodMs * 1e6)), true);
    const fire = (): void => {
      if (!addon.isTimerReady(timer)) return;
      addon.callTimer(timer);
      callback();
    };
    if (this.#timerClock === this.clock || periodMs < SHORTEST_SLEEP_MS) {
      this.#node.wait("_timers", timer, fire);
      return;
    }
    // Waking through the executor's thread takes twice the processor time of sleeping here until the timer is due.
    const sleep = (): void => {
      this.#sleeping = setTimeout(
        () => {
          this.#node.guard(fire);
          if (this.#sleeping) sleep();
        },
        Math.max(1, Math.ceil(Number(addon.timerGetTimeUntilNextCall(timer)) / 1e6 + EARLY_WAKE_MS)),
      );
    };
    sleep();
  }

  /** Leaves nothing of the timer in Node's event loop. */
  stop(): void {
    clearTimeout(this.#sleeping);
    this.#sleeping = undefined;
  }

  #followSimulator(): void {
    const { addon } = this.#node;
    const set = (ns: bigint): void => {
      const time = addon.createTimePoint(ns, ROS_TIME);
      addon.setRosTimeOverride(this.clock, time);
      time.release();
    };
    set(0n);
    addon.setRosTimeOverrideIsEnabled(this.clock, true);
    // Best-effort hears both kinds of publisher. Gazebo's is best-effort, and rclnodejs's own reader would miss it.
    new Subscription<{ clock: Stamp }>(this.#node, "/clock", "rosgraph_msgs/msg/Clock", ({ clock }) =>
      set(BigInt(clock.sec) * NS_PER_SEC + BigInt(clock.nanosec)),
    ).listen("bestEffort", "every");
  }
}
