import { z } from "zod";
import { names } from "../../runtime/parameters.js";

export const NAVIGATORS = ["navigate_to_pose", "navigate_through_poses"] as const;

const key = z.string().min(1);

/**
 * The parameters of Nav2's bt_navigator that decide what this one does, spelt as Nav2 spells them. The default tree
 * of `navigate_to_pose` is the runtime's own `tree`.
 */
export const navigatorSettingsSchema = z.object({
  navigators: z.array(z.enum(NAVIGATORS)).min(1, "expected one of Nav2's own two navigators"),
  default_nav_through_poses_bt_xml: z.string(),
  always_reload_bt_xml: z.boolean().default(false),
  error_code_names: names.default(["follow_path_error_code", "compute_path_error_code"]),
  goal_blackboard_id: key.default("goal"),
  goals_blackboard_id: key.default("goals"),
  path_blackboard_id: key.default("path"),
  bond_heartbeat_period: z.number().default(0.1),
  autostart_node: z.boolean().default(false),
});

export type NavigatorSettings = z.output<typeof navigatorSettingsSchema>;

export const RECOVERIES_KEY = "number_recoveries";

/** The keys that the navigator writes before each run. */
export function suppliedKeys(settings: NavigatorSettings): string[] {
  const { goal_blackboard_id, goals_blackboard_id, path_blackboard_id, error_code_names } = settings;
  return [goal_blackboard_id, goals_blackboard_id, path_blackboard_id, RECOVERIES_KEY, ...error_code_names];
}
