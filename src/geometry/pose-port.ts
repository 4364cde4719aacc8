import { z } from "zod";
import { numberFromText } from "../engine/values.js";
import { type PoseStamped, toPoseMessage } from "./pose.js";
import { IDENTITY, normalised } from "./transform.js";

/** A pose as a user gave it. An empty frame is the global one. */
export interface Waypoint extends PoseStamped {
  /** False for `x;y`, which keeps the heading of travel. */
  readonly hasHeading: boolean;
}

const FORMS = 'write "x;y", "x;y;yaw" or "stamp_ns;frame;x;y;z;qx;qy;qz;qw", with a point for decimals';
const NAV2_FIELDS = 9;
const NO_STAMP = { sec: 0, nanosec: 0 };

const zero = z.number().default(0);
const poseStamped = z.strictObject({
  header: z
    .strictObject({
      stamp: z.object({ sec: zero, nanosec: zero }).default(NO_STAMP),
      frame_id: z.string().default(""),
    })
    .prefault({}),
  pose: z.strictObject({
    position: z.object({ x: z.number(), y: z.number(), z: zero }),
    orientation: z
      .strictObject({ x: zero, y: zero, z: zero, w: zero })
      .transform(normalised)
      .default(IDENTITY.orientation),
  }),
});
const flatPose = z.strictObject({ x: z.number(), y: z.number(), yaw: z.number().optional() });

/** The schema of a port that takes one pose. */
export const posePort = portOf(toWaypoint).meta({ typeName: "pose" });

/** The schema of a port that takes a list of poses. */
export const posesPort = portOf(toWaypoints).meta({ typeName: "poses" });

/** A waypoint as a message, which must name its frame. */
export function toPoseStamped({ header, pose }: PoseStamped, globalFrame: string): PoseStamped {
  return { header: { stamp: header.stamp, frame_id: header.frame_id || globalFrame }, pose };
}

/** `convert` gives text to say what is wrong. */
function portOf<Value>(convert: (raw: unknown) => Value | string): z.ZodType<Value> {
  return z.unknown().transform((raw, context) => {
    const value = convert(raw);
    if (typeof value !== "string") return value;
    context.addIssue(value);
    return z.NEVER;
  });
}

function toWaypoint(raw: unknown): Waypoint | string {
  if (typeof raw === "string")
    return raw.startsWith("json:") ? fromJson(raw, toWaypoint) : fromFields(splitFields(raw));
  if (Array.isArray(raw) || raw instanceof Float64Array) return fromFields(Array.from(raw, String));
  const flat = flatPose.safeParse(raw).data;
  if (flat) return onFloor(flat.x, flat.y, flat.yaw);
  const { data, error } = poseStamped.safeParse(raw);
  if (data) return { ...data, hasHeading: true };
  const [issue] = error.issues;
  return issue?.path.length || issue?.code === "unrecognized_keys"
    ? `not a PoseStamped: ${[issue.path.join("."), issue.message].filter(Boolean).join(": ")}`
    : FORMS;
}

function toWaypoints(raw: unknown): Waypoint[] | string {
  if (typeof raw === "string" && raw.startsWith("json:")) return fromJson(raw, toWaypoints);
  const { goals, poses } = (raw ?? {}) as { goals?: unknown; poses?: unknown };
  const list = typeof raw === "string" ? splitPoses(raw) : (goals ?? poses ?? raw);
  const waypoints = (Array.isArray(list) && typeof list[0] !== "number" ? list : [list]).map(toWaypoint);
  const bad = waypoints.findIndex((waypoint) => typeof waypoint === "string");
  return bad < 0 ? (waypoints as Waypoint[]) : `pose ${bad + 1}: ${waypoints[bad]}; put "|" between poses`;
}

/** Poses are set apart by `|`, or run together in Nav2's groups of nine, which a list's own stamp and frame may precede. */
function splitPoses(text: string): unknown[] {
  return text
    .split("|")
    .filter((part) => part.trim() !== "")
    .map(splitFields)
    .map((fields) => (hasListHeader(fields) ? fields.slice(2) : fields))
    .flatMap((fields) =>
      fields.length % NAV2_FIELDS === 0
        ? Array.from({ length: fields.length / NAV2_FIELDS }, (_, i) =>
            fields.slice(i * NAV2_FIELDS, (i + 1) * NAV2_FIELDS),
          )
        : [fields],
    );
}

function hasListHeader(fields: readonly string[]): boolean {
  return fields.length > NAV2_FIELDS && fields.length % NAV2_FIELDS === 2;
}

/** Nav2's text form of a `nav_msgs/Path`: a stamp, a frame, and nine fields for each pose. */
export function pathFromText(text: string): { header: PoseStamped["header"]; poses: PoseStamped[] } | undefined {
  const fields = splitFields(text);
  const waypoints = hasListHeader(fields) && toWaypoints(text);
  if (!Array.isArray(waypoints)) return undefined;
  return { header: headerOf(fields), poses: waypoints.map(({ header, pose }) => ({ header, pose })) };
}

function headerOf([stampNs = "", frame = ""]: readonly string[]): PoseStamped["header"] {
  const ns = numberFromText(stampNs) ?? 0;
  return { stamp: { sec: Math.floor(ns / 1e9), nanosec: Math.round(ns % 1e9) }, frame_id: frame.trim() };
}

function splitFields(text: string): string[] {
  return text.replace(/;\s*$/, "").split(";");
}

function fromFields(fields: readonly string[]): Waypoint | string {
  const numbers = fields.map((field) => numberFromText(field) ?? NaN);
  const [first = 0, second = 0, ...rest] = numbers;
  if (numbers.every(Number.isFinite) && (fields.length === 2 || fields.length === 3))
    return onFloor(first, second, rest[0]);
  // A number in the frame's place is far more likely to be three poses of "x;y;yaw".
  if (fields.length !== NAV2_FIELDS || !Number.isNaN(second) || ![first, ...rest].every(Number.isFinite)) return FORMS;
  const [x, y, height, qx, qy, qz, w] = rest;
  return toWaypoint({
    header: headerOf(fields),
    pose: { position: { x, y, z: height }, orientation: { x: qx, y: qy, z: qz, w } },
  });
}

function fromJson<Value>(text: string, convert: (raw: unknown) => Value | string): Value | string {
  try {
    // BehaviorTree.CPP names each object's C++ type in it.
    return convert(JSON.parse(text.slice("json:".length), (key, value) => (key === "__type" ? undefined : value)));
  } catch (error) {
    return (error as Error).message;
  }
}

function onFloor(x: number, y: number, yawRad: number | undefined): Waypoint {
  const pose = toPoseMessage({ x, y, yawRad: yawRad ?? 0 });
  return { header: { stamp: NO_STAMP, frame_id: "" }, pose, hasHeading: yawRad !== undefined };
}
