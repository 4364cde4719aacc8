import type { PoseMessage, Quaternion } from "./pose.js";

/** A rigid transform in three dimensions, which has the same form as a pose. Sensor frames are often tilted. */
export type Transform = PoseMessage;

export const IDENTITY: Transform = { position: { x: 0, y: 0, z: 0 }, orientation: { x: 0, y: 0, z: 0, w: 1 } };

/** `inner`, which is given in the frame of `outer`, in the frame that `outer` is given in. */
export function chain(outer: Transform, inner: Transform): Transform {
  const { x, y, z } = rotate(outer.orientation, inner.position);
  return {
    position: { x: outer.position.x + x, y: outer.position.y + y, z: outer.position.z + z },
    orientation: multiply(outer.orientation, inner.orientation),
  };
}

export function invert({ position, orientation }: Transform): Transform {
  const back = conjugate(orientation);
  const { x, y, z } = rotate(back, position);
  return { position: { x: -x, y: -y, z: -z }, orientation: back };
}

/** The transform that is `share` of the way from `from` to `to`: along a straight line, and the shorter turn. */
export function interpolate(from: Transform, to: Transform, share: number): Transform {
  const between = (axis: "x" | "y" | "z"): number =>
    from.position[axis] + share * (to.position[axis] - from.position[axis]);
  const { x, y, z, w } = multiply(conjugate(from.orientation), to.orientation);
  const sine = Math.hypot(x, y, z);
  const halfAngle = share * Math.atan(sine / w);
  const scale = sine === 0 ? 0 : Math.sin(halfAngle) / sine;
  return {
    position: { x: between("x"), y: between("y"), z: between("z") },
    orientation: multiply(from.orientation, { x: x * scale, y: y * scale, z: z * scale, w: Math.cos(halfAngle) }),
  };
}

/** Scales a quaternion to length 1. All zeros, as in a message whose orientation was never set, is no rotation. */
export function normalised({ x, y, z, w }: Quaternion): Quaternion {
  const length = Math.hypot(x, y, z, w);
  // Dividing again could change the last digit, and a goal would then seem to have been updated.
  if (Math.abs(length - 1) < 1e-12) return { x, y, z, w };
  return length === 0 ? IDENTITY.orientation : { x: x / length, y: y / length, z: z / length, w: w / length };
}

function rotate(rotation: Quaternion, point: Transform["position"]): Transform["position"] {
  return multiply(multiply(rotation, { ...point, w: 0 }), conjugate(rotation));
}

function conjugate({ x, y, z, w }: Quaternion): Quaternion {
  return { x: -x, y: -y, z: -z, w };
}

function multiply(a: Quaternion, b: Quaternion): Quaternion {
  return {
    x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    y: a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
    z: a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
    w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  };
}
