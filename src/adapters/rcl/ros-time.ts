import type { Stamp } from "../../ros/time.js";
import { CDR_HEADER_BYTES } from "./cdr-numbers.js";
import { qos } from "./qos.js";
import type { Handle } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { createReader } from "./subscription.js";

/** rcl's kind of clock. */
const ROS_TIME = 1;
const NS_PER_SEC = 1_000_000_000n;
const CLOCK = "rosgraph_msgs/msg/Clock";

export function nsToStamp(ns: bigint): Stamp {
  return { sec: Number(ns / NS_PER_SEC), nanosec: Number(ns % NS_PER_SEC) };
}

/** The node's ROS time, which is the system's or the simulator's. */
export class RosTime {
  readonly clock: Handle;
  readonly #node: RosNode;
  /** A simulator can send its time a thousand times a second, so it is read when it is needed, and wakes nothing. */
  readonly #simulator: Handle | undefined;

  constructor(node: RosNode, useSimTime: boolean) {
    this.#node = node;
    this.clock = node.addon.createClock(ROS_TIME);
    if (!useSimTime) return;
    this.#set(0n);
    node.addon.setRosTimeOverrideIsEnabled(this.clock, true);
    // Best-effort hears both kinds of publisher, and Gazebo's is best-effort.
    this.#simulator = createReader(node, node.resolve("/clock"), CLOCK, qos("bestEffort", 1));
  }

  get isSimulated(): boolean {
    return this.#simulator !== undefined;
  }

  nowNs(): bigint {
    const take = (): Buffer | undefined => this.#simulator && this.#node.struct(CLOCK).takeCdr(this.#simulator);
    for (let cdr = take(); cdr; cdr = take()) {
      this.#set(
        BigInt(cdr.readInt32LE(CDR_HEADER_BYTES)) * NS_PER_SEC + BigInt(cdr.readUInt32LE(CDR_HEADER_BYTES + 4)),
      );
    }
    return this.#node.addon.clockGetNow(this.clock);
  }

  /** The time that ticks follow: the simulator's, or else the steady clock, since the system's can be set back. */
  timerMs(): number {
    return this.isSimulated ? Number(this.nowNs()) / 1e6 : performance.now();
  }

  #set(ns: bigint): void {
    const time = this.#node.addon.createTimePoint(ns, ROS_TIME);
    this.#node.addon.setRosTimeOverride(this.clock, time);
    time.release();
  }
}
