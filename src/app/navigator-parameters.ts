import { z } from "zod";
import { ACCEPT_TIMEOUT_MS } from "../goals/goal.js";
import {
  ERROR_CODE_SUFFIX,
  KEY_PARAMETERS,
  loopDuration,
  NAVIGATORS,
  navigatorSettingsSchema,
} from "../nav2/navigator/settings.js";
import { names } from "../runtime/parameters.js";
import type { TreeFiles } from "../xml/tree-files.js";
import { UserError } from "./user-error.js";

const PLUGINS = {
  navigate_to_pose: "NavigateToPoseNavigator",
  navigate_through_poses: "NavigateThroughPosesNavigator",
};
const GROOT_PORTS = { navigate_to_pose: 1667, navigate_through_poses: 1669 };
const STOCK_TREES = {
  default_nav_to_pose_bt_xml: "navigate_to_pose_w_replanning_and_recovery.xml",
  default_nav_through_poses_bt_xml: "navigate_through_poses_w_replanning_and_recovery.xml",
};
/** Its names up to Foxy, which many makers' files still have. */
const OLD_TREE_PARAMETERS = ["default_bt_xml_filename", "bt_xml_filename"];

/** Those of Nav2's parameters that become another of this node's, or only a warning. */
export const translatedSchema = z.object({
  navigators: names.default([...NAVIGATORS]),
  default_nav_to_pose_bt_xml: z.string().default(""),
  default_nav_through_poses_bt_xml: z.string().default(""),
  bt_loop_duration: loopDuration.default(10),
  default_server_timeout: z.number().default(0),
  error_code_name_prefixes: names.optional(),
  plugin_lib_names: names.default([]),
});

/** Every parameter of bt_navigator's that is read. */
export const NAV2_PARAMETERS = Object.keys({ ...translatedSchema.shape, ...navigatorSettingsSchema.shape });

/** Turns bt_navigator's parameters into this node's, which are still to be checked. Throws a `UserError`. */
export function translateNav2(
  nav2: z.output<typeof translatedSchema>,
  given: Readonly<Record<string, unknown>>,
  files: TreeFiles,
): { values: Record<string, unknown>; warnings: string[] } {
  const served = nav2.navigators.map((id) => ({ id, action: actionOf(id, given[`${id}.plugin`]) }));
  const watched = served.find(({ id }) => given[`${id}.enable_groot_monitoring`] === true);
  const stock = stockFolder(files);
  const treeOf = (name: keyof typeof STOCK_TREES): string => nav2[name] || stockTree(name, stock);
  const navigators = [...new Set(served.flatMap(({ action }) => action ?? []))];
  // From Lyrical on, each navigator names its own keys.
  const keys = served
    .flatMap(({ id }) => KEY_PARAMETERS.map((name) => ({ id, name, value: given[`${id}.${name}`] })))
    .filter(({ value }) => value !== undefined);
  const navigator: Record<string, unknown> = {
    error_code_names: nav2.error_code_name_prefixes?.map((prefix) => prefix + ERROR_CODE_SUFFIX),
    ...given,
    ...Object.fromEntries(keys.map(({ name, value }) => [name, value]).reverse()),
    navigators,
    default_nav_through_poses_bt_xml: navigators.includes("navigate_through_poses")
      ? treeOf("default_nav_through_poses_bt_xml")
      : "",
  };
  const values = {
    bt_search_directories: stock,
    tick_rate_hz: 1000 / nav2.bt_loop_duration,
    // It can only be raised: healthy servers miss Nav2's 20 ms on a busy computer.
    accept_timeout: Math.max(nav2.default_server_timeout, ACCEPT_TIMEOUT_MS) / 1000,
    groot2_port: watched?.action && (given[`${watched.id}.groot_server_port`] ?? GROOT_PORTS[watched.action]),
    ...given,
    tree: given.tree || treeOf("default_nav_to_pose_bt_xml"),
    // Only a goal starts a run.
    autostart: false,
    on_finish: "idle",
    navigator,
  };
  const warnings = [
    ...served
      .filter(({ action }) => !action)
      .map(({ id }) => `The navigator "${id}" is a C++ plugin, and is not served.`),
    ...nav2.plugin_lib_names
      .filter((library) => !library.startsWith("nav2_"))
      .map((library) => `The C++ library "${library}" cannot be loaded. Give its nodes in "leaves" or "plugins".`),
    ...keys
      .filter(({ name, value }) => value !== navigator[name])
      .map(
        ({ id, name }) =>
          `The parameter "${id}.${name}" has no effect: both navigators use the key "${navigator[name]}".`,
      ),
    ...Object.keys(given).flatMap((name) => warnOfTreeParameter(name) ?? []),
  ];
  return { values, warnings };
}

/** Nav2 passes over these in silence, and the robot then runs the stock tree. */
function warnOfTreeParameter(name: string): string | undefined {
  const last = name.slice(name.lastIndexOf(".") + 1);
  const noEffect = `The parameter "${name}" has no effect`;
  if (OLD_TREE_PARAMETERS.includes(last)) return `${noEffect}: its name is now "default_nav_to_pose_bt_xml".`;
  if (last === name || !(Object.hasOwn(STOCK_TREES, last) || last === "bt_search_directories")) return undefined;
  return `${noEffect}: put "${last}" directly under ros__parameters.`;
}

/** As in Nav2, it is the plugin's class that decides the action, whatever the list calls it. */
function actionOf(id: string, plugin: unknown): (typeof NAVIGATORS)[number] | undefined {
  return NAVIGATORS.find((name) =>
    plugin === undefined ? name === id : String(plugin).replace("/", "::") === `nav2_bt_navigator::${PLUGINS[name]}`,
  );
}

function stockFolder(files: TreeFiles): string | undefined {
  const share = files.packageShare("nav2_bt_navigator");
  return share && `${share}/behavior_trees`;
}

function stockTree(parameter: keyof typeof STOCK_TREES, folder: string | undefined): string {
  if (folder !== undefined) return `${folder}/${STOCK_TREES[parameter]}`;
  throw new UserError(
    `the default trees come from the package nav2_bt_navigator, which is not installed. Install it, or set "${parameter}"`,
  );
}
