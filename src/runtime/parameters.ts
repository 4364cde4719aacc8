import { z } from "zod";
import { ACCEPT_TIMEOUT_MS } from "../goals/goal.js";

/** One name, or a list. Empty names are dropped, because a ROS parameter file cannot hold an empty list. */
export const names = z
  .union([z.string(), z.array(z.string())], "expected a name or a list of names")
  .transform((given) => [given].flat().filter((name) => name !== ""));

/** The parameters that decide what the runtime does, spelt as users spell them. */
export const parametersSchema = z.object({
  tree: z.string("expected the path of an XML file").min(1),
  main_tree: z.string().default(""),
  bt_search_directories: names.default([]),
  tree_format: z.literal([0, 3, 4]).default(0),
  tick_rate_hz: z.number().min(0.01).max(1000).default(50),
  accept_timeout: z
    .number()
    .positive()
    .default(ACCEPT_TIMEOUT_MS / 1000),
  autostart: z.boolean().default(true),
  wait_for_active: names.default([]),
  on_finish: z.enum(["idle", "exit", "restart"]).default("idle"),
  /** Initial values, as pairs so that any text can be a key. */
  blackboard: z.array(z.tuple([z.string(), z.unknown()])).default([]),
  /** Names that scripts, Switch and number ports read as numbers. */
  enums: z.record(z.string(), z.number("expected a number")).default({}),
  /** YAML reads "off" as false. */
  state_file: z.preprocess(
    (given) => (given === false ? "" : given),
    z.string("expected the path of a file").default(""),
  ),
  blackboard_files: names.default([]),
  publish_rate_hz: z.number().positive().default(10),
  publish_keys: z.union([z.literal("all").transform((): string[] => []), names]).default([]),
  plot_keys: names.default([]),
  global_frame: z.string().min(1).default("map"),
  robot_base_frame: z.string().min(1).default("base_link"),
  odom_topic: z.string().min(1).default("odom"),
  goal_updater_topic: z.string().min(1).default("goal_update"),
  goals_updater_topic: z.string().min(1).default("goals_update"),
  goal_reached_tol: z.number().min(0).default(0.25),
  use_sim_time: z.boolean().default(false),
});

export type Parameters = z.output<typeof parametersSchema>;
