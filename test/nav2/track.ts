import { compose, distance, type Pose2D, toPose2D, wrapAngle } from "../../src/geometry/pose.js";
import { toSeconds } from "../../src/ros/time.js";
import type { Json, Peer } from "../ros/support/peer.js";
import { until } from "../ros/support/until.js";

const STILL_M = 0.002;
const STILL_RAD = 0.01;

export interface Fix {
  readonly atS: number;
  readonly inMap: Pose2D;
  /** Motion is judged by this, since localisation can move a robot that stands still. */
  readonly inOdom: Pose2D;
}

/** Where TF has put the robot so far. Its stamps are the tests' clock, so a slow simulator misses no deadline. */
export class Track {
  readonly fixes: Fix[] = [];
  #odomInMap: Pose2D | undefined;

  static async of(peer: Peer) {
    const track = new Track();
    await peer.echo("tf", "tf2_msgs/msg/TFMessage", "reliable", (message) => {
      for (const link of message.transforms) track.#add(link);
      return {};
    });
    await track.#next();
    return track;
  }

  get nowS() {
    return this.#newest.atS;
  }

  get pose() {
    return this.#newest.inMap;
  }

  /** Since when the robot has neither moved nor turned. */
  get stillSinceS() {
    const now = this.#newest.inOdom;
    const differs = ({ inOdom: then }: Fix) =>
      distance(then, now) > STILL_M || Math.abs(wrapAngle(then.yawRad - now.yawRad)) > STILL_RAD;
    return (this.fixes[this.fixes.findLastIndex(differs) + 1] as Fix).atS;
  }

  /** Waits until `read` gives something truthy, and returns that. `what` words it for the failure. */
  async within<Value>(seconds: number, what: string, read: () => Value) {
    for (const endS = this.nowS + seconds; ; await this.#next()) {
      const value = read();
      if (value) return value;
      if (this.nowS > endS) throw new Error(`Waited ${seconds} s of ROS time in vain until ${what}.`);
    }
  }

  async wait(seconds: number) {
    for (const endS = this.nowS + seconds; this.nowS < endS; ) await this.#next();
  }

  get #newest() {
    return this.fixes.at(-1) as Fix;
  }

  async #next() {
    const count = this.fixes.length;
    await until(() => this.fixes.length > count).catch(() => {
      throw new Error("TF gives no pose from map through odom. Check that the robot runs, is localised and in reach.");
    });
  }

  #add({ header, child_frame_id: child, transform }: Json) {
    const pose = toPose2D({ position: transform.translation, orientation: transform.rotation });
    if (child === "odom") this.#odomInMap = pose;
    if (header.frame_id !== "odom" || !this.#odomInMap) return;
    this.fixes.push({ atS: toSeconds(header.stamp), inMap: compose(this.#odomInMap, pose), inOdom: pose });
  }
}
