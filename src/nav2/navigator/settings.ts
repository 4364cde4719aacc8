import { z } from "zod";
import { names } from "../../runtime/parameters.js";

export const NAVIGATORS = ["navigate_to_pose", "navigate_through_poses"] as const;

const key = z.string().min(1);

/** `bt_loop_duration`, in milliseconds. */
export const loopDuration = z.number().min(1).max(100_000);

/** Follows each of `error_code_name_prefixes` to make a key. */
export const ERROR_CODE_SUFFIX = "_error_code";

/**
 * The parameters of Nav2's bt_navigator that decide what this one does, spelt as Nav2 spells them. The default tree
 * of `navigate_to_pose` is the runtime's own `tree`.
 */
export const navigatorSettingsSchema = z.object({
  navigators: z.array(z.enum(NAVIGATORS)).min(1, "expected one of Nav2's own two navigators"),
  default_nav_through_poses_bt_xml: z.string(),
  always_reload_bt_xml: z.boolean().default(false),
  allow_navigator_preemption: z.boolean().default(false),
  error_code_names: names.optional(),
  goal_blackboard_id: key.default("goal"),
  goals_blackboard_id: key.default("goals"),
  path_blackboard_id: key.default("path"),
  waypoint_statuses_blackboard_id: key.default("waypoint_statuses"),
  tracking_feedback_blackboard_id: key.default("tracking_feedback"),
  bond_heartbeat_period: z.number().default(0.1),
  autostart_node: z.boolean().default(false),
});

export type NavigatorSettings = z.output<typeof navigatorSettingsSchema>;

/** The parameters that name a key of the blackboard. */
export const KEY_PARAMETERS = [
  "goal_blackboard_id",
  "goals_blackboard_id",
  "path_blackboard_id",
  "waypoint_statuses_blackboard_id",
  "tracking_feedback_blackboard_id",
] as const;

export const RECOVERIES_KEY = "number_recoveries";

/** The keys that the navigator writes before each run. */
export function suppliedKeys(settings: NavigatorSettings): string[] {
  return [...KEY_PARAMETERS.map((name) => settings[name]), RECOVERIES_KEY, ...(settings.error_code_names ?? [])];
}
