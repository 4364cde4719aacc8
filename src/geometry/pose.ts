import type { Stamp } from "../ros/time.js";

/** A pose on the floor, or the transform that takes points from its frame to its parent's. */
export interface Pose2D {
  readonly x: number;
  readonly y: number;
  readonly yawRad: number;
}

export interface Point2D {
  readonly x: number;
  readonly y: number;
}

export interface Quaternion {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

/** `geometry_msgs/Pose`. */
export interface PoseMessage {
  readonly position: { readonly x: number; readonly y: number; readonly z: number };
  readonly orientation: Quaternion;
}

/** `geometry_msgs/PoseStamped`. */
export type PoseStamped = {
  readonly header: { readonly stamp: Stamp; readonly frame_id: string };
  readonly pose: PoseMessage;
};

export const ORIGIN: Pose2D = { x: 0, y: 0, yawRad: 0 };

export function distance(a: Point2D, b: Point2D): number {
  // Not Math.hypot, which is several times slower: a navigator measures its whole path on every tick.
  return Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2);
}

export function headingRad(from: Point2D, to: Point2D): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

/** The same angle, between -pi and pi. */
export function wrapAngle(angleRad: number): number {
  return Math.atan2(Math.sin(angleRad), Math.cos(angleRad));
}

/** `inner`, which is given in the frame of `outer`, in the frame that `outer` is given in. */
export function compose(outer: Pose2D, inner: Pose2D): Pose2D {
  const cos = Math.cos(outer.yawRad);
  const sin = Math.sin(outer.yawRad);
  return {
    x: outer.x + cos * inner.x - sin * inner.y,
    y: outer.y + sin * inner.x + cos * inner.y,
    yawRad: wrapAngle(outer.yawRad + inner.yawRad),
  };
}

export function yawOf({ x, y, z, w }: Quaternion): number {
  return Math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z);
}

export function toPose2D({ position, orientation }: PoseMessage): Pose2D {
  return { x: position.x, y: position.y, yawRad: yawOf(orientation) };
}

export function toPoseMessage({ x, y, yawRad }: Pose2D): PoseMessage {
  return { position: { x, y, z: 0 }, orientation: { x: 0, y: 0, z: Math.sin(yawRad / 2), w: Math.cos(yawRad / 2) } };
}
