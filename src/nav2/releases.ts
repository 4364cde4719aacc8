import type { Message, MessageSchema, PoseStamped } from "../node-api.js";
import { FOLLOW_PATH, NAVIGATE_TO_POSE, SPIN } from "./interfaces.js";

const RELEASES = ["humble", "jazzy", "kilted", "lyrical"] as const;

export type Nav2Release = (typeof RELEASES)[number];

/** The installed interfaces, which are all that a node can see of Nav2's release. */
export interface InstalledTypes {
  describe(type: string): MessageSchema | undefined;
}

/** Each release is known by a field that it added. Where there are no types, as in a scenario, it is Jazzy. */
export function nav2Release(types: InstalledTypes): Nav2Release {
  const followPath = types.describe(`${FOLLOW_PATH}_Goal`)?.fields;
  if (followPath === undefined) return "jazzy";
  if (followPath.path_handler_id) return "lyrical";
  if (!followPath.progress_checker_id) return "humble";
  return types.describe(`${SPIN}_Goal`)?.fields.disable_collision_checks ? "kilted" : "jazzy";
}

function isFrom(first: Nav2Release, types: InstalledTypes): boolean {
  return RELEASES.indexOf(nav2Release(types)) >= RELEASES.indexOf(first);
}

/** Without these the robot would take another way, or forget other obstacles. So the encoder gets to refuse them. */
const NEVER_DROPPED = new Set(["viapoints", "plugins"]);

/**
 * A message without the fields that have no value, or that the installed release lacks.
 * `type` is a message, or one part of an action or a service, such as `nav2_msgs/action/FollowPath_Goal`.
 */
export function installedFields(types: InstalledTypes, type: string, message: Message): Message {
  const fields = types.describe(type)?.fields;
  const isKept = (name: string): boolean => fields === undefined || name in fields || NEVER_DROPPED.has(name);
  return Object.fromEntries(Object.entries(message).filter(([name, value]) => value !== undefined && isKept(name)));
}

/** A list of poses as a goal's field takes it: an array, or from Kilted on `nav_msgs/Goals`. */
export function poseList(types: InstalledTypes, action: string, field: string, poses: readonly PoseStamped[]): unknown {
  const schema = types.describe(`${action}_Goal`)?.fields[field];
  return schema === undefined || schema.array ? poses : { header: poses[0]?.header, goals: poses };
}

/** Up to Kilted RoundRobin always wraps around. From Lyrical on it does so only when asked. */
export function roundRobinWraps(types: InstalledTypes): boolean {
  return !isFrom("lyrical", types);
}

/** Whether GoalUpdater takes an update that is stamped exactly as the goal is. */
export function updateWinsTie(types: InstalledTypes): boolean {
  return isFrom("kilted", types);
}

/** IsPathValid's `max_cost`, which in Kilted is one below the default of the service. */
export function defaultMaxCost(types: InstalledTypes): number | undefined {
  return nav2Release(types) === "kilted" ? 253 : undefined;
}

/** Whether NavigateThroughPoses tells what became of each pose. */
export function hasWaypointStatuses(types: InstalledTypes): boolean {
  return isFrom("kilted", types);
}

/** Whether the navigate actions' feedback tells how closely the robot follows its path. */
export function hasTrackingErrors(types: InstalledTypes): boolean {
  return isFrom("lyrical", types);
}

/** The keys in which a navigator looks for error codes, unless its parameters name others. */
export function defaultErrorCodeKeys(types: InstalledTypes): string[] {
  const later = [
    "assisted_teleop",
    "backup",
    "dock_robot",
    "drive_on_heading",
    "nav_thru_poses",
    "nav_to_pose",
    "spin",
    "undock_robot",
    "wait",
  ];
  return [
    "compute_path",
    "follow_path",
    ...(isFrom("kilted", types) ? later : []),
    ...(isFrom("lyrical", types) ? ["follow_object"] : []),
  ].map((prefix) => `${prefix}_error_code`);
}

/** `waypoint_status` in `nav2_msgs/WaypointStatus`, from Kilted on. */
export const WAYPOINT_STATUS = { pending: 0, completed: 1, skipped: 2, failed: 3 } as const;

/**
 * The `error_code_id` of a leaf whose goal failed with no result from its server, by the failure's code.
 * `timeoutCode` is the action's own code for a timeout.
 */
export function clientErrorCode(types: InstalledTypes, failure: string, timeoutCode: number): number {
  if (failure === "NO_ACCEPT") return isFrom("kilted", types) ? timeoutCode : 0;
  if (!isFrom("lyrical", types)) return 0;
  return { REJECTED: 1, SERVER_ABSENT: 2 }[failure] ?? 0;
}

const NAVIGATOR_ERRORS = {
  unknown: "the navigator failed",
  tree: "the behavior tree did not load",
  tf: "the navigator has no transform",
  timeout: "the navigator timed out",
};

/** The code with which a navigator ends a goal for a reason of its own. It has none before Kilted. */
export function navigatorErrorCode(types: InstalledTypes, action: string, why: keyof typeof NAVIGATOR_ERRORS): number {
  if (!isFrom("kilted", types)) return 0;
  return (action === NAVIGATE_TO_POSE ? 9000 : 9100) + Object.keys(NAVIGATOR_ERRORS).indexOf(why);
}

const PLANNER_ERRORS = [
  "the planner failed",
  "no such planner",
  "the planner has no transform",
  "the start is outside the map",
  "the goal is outside the map",
  "the start is occupied",
  "the goal is occupied",
  "the planner timed out",
  "there is no path",
];

/** Every release's codes. Nav2 often sends them with no text, and a navigator passes on those of its servers. */
export const NAV2_ERRORS: Readonly<Record<number, string>> = {
  ...numbered(1, ["the goal was rejected", "the goal could not be sent"]),
  ...numbered(100, [
    "the controller failed",
    "no such controller",
    "the controller has no transform",
    "the path is invalid",
    "the controller ran out of patience",
    "the robot is making no progress",
    "no valid control",
    "the controller timed out",
    "following the path timed out",
  ]),
  ...numbered(200, PLANNER_ERRORS),
  ...numbered(300, [...PLANNER_ERRORS, "no via points"]),
  ...numbered(400, [
    "the route server failed",
    "the route server has no transform",
    "there is no valid graph",
    "no node of the graph fits the start or the goal",
    "the route server timed out",
    "there is no route",
    "an operation on the route failed",
    "an edge scorer is misused",
  ]),
  ...numbered(500, [
    "the smoother failed",
    "no such smoother",
    "the smoother timed out",
    "the smoothed path collides",
    "the path could not be smoothed",
    "the path is invalid",
  ]),
  ...numbered(700, ["the spin failed", "the spin timed out", "no transform", "collision ahead"]),
  ...numbered(710, ["backing up failed", "backing up timed out", "no transform", "invalid input", "collision ahead"]),
  ...numbered(720, ["the drive failed", "the drive timed out", "no transform", "collision ahead", "invalid input"]),
  ...numbered(730, ["assisted teleop failed", "assisted teleop timed out", "no transform"]),
  ...numbered(740, ["the wait failed", "the wait timed out"]),
  ...numbered(901, [
    "no such dock",
    "the dock is not valid",
    "the robot did not reach the staging pose",
    "the dock was not detected",
    "the approach could not be controlled",
    "charging did not start",
    "docking timed out",
  ]),
  999: "the cause is unknown",
  ...numbered(9000, Object.values(NAVIGATOR_ERRORS)),
  ...numbered(9100, Object.values(NAVIGATOR_ERRORS)),
};

/** FollowObject uses the numbers of docking for other things. */
export const FOLLOW_OBJECT_ERRORS: typeof NAV2_ERRORS = {
  ...NAV2_ERRORS,
  ...numbered(901, ["no transform", "the object was not detected", "no valid control", "following timed out"]),
};

function numbered(first: number, names: readonly string[]): Record<number, string> {
  return Object.fromEntries(names.map((name, index) => [first + index, name]));
}
