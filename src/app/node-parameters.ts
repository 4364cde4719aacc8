import { z } from "zod";
import { showValue } from "../engine/values.js";
import { navigatorSettingsSchema } from "../nav2/navigator/settings.js";
import { names, parametersSchema } from "../runtime/parameters.js";
import { BLACKBOARD_PREFIX } from "../runtime/parts/parameter-services.js";
import { didYouMean } from "../xml/did-you-mean.js";
import type { TreeFiles } from "../xml/tree-files.js";
import { findTree, treeFiles } from "./files.js";
import { NAV2_PARAMETERS, translatedSchema, translateNav2 } from "./navigator-parameters.js";
import { UserError } from "./user-error.js";

const ENUMS = "enums.";
/** ROS gives these to every node. */
const FROM_ROS = /^(qos_overrides\.|start_type_description_service$)/;

/** YAML reads "off" as false. */
const orOff = <Value>(off: Value, schema: z.ZodType<Value>): z.ZodType<Value> =>
  z.preprocess((given) => (given === false || given === undefined ? off : given), schema);
const port = orOff(0, z.int().min(0).max(65535));

export const nodeParametersSchema = parametersSchema.extend({
  leaves: names.default([]),
  plugins: names.default([]),
  record: orOff("", z.string()),
  record_max_mb: z.number().positive().default(500),
  guardian_timeout: z
    .number()
    .refine(
      (seconds) => seconds === 0 || (seconds >= 0.2 && seconds <= 3600),
      "Give 0.2 to 3600 seconds, or 0 for no guardian",
    )
    .default(3),
  monitor_port: port,
  groot2_port: port,
  bind_address: z.string().min(1).default("127.0.0.1"),
  /** A user writes true, and these are then gathered from Nav2's own parameters. */
  navigator: navigatorSettingsSchema.optional(),
});

export type NodeParameters = z.output<typeof nodeParametersSchema>;

/** Checks what ROS was given for this node. `tree` is the command line's, which wins. Throws a `UserError`. */
export function readParameters(
  given: ReadonlyMap<string, unknown>,
  tree: string | undefined,
  files: TreeFiles = treeFiles,
): { parameters: NodeParameters; warnings: string[] } {
  const own = {
    ...Object.fromEntries(given),
    ...(tree !== undefined && { tree }),
    ...namedValues(given),
  };
  const isNavigator = parse(z.object({ navigator: z.boolean().default(false) }), own, given).navigator;
  const { values, warnings } = isNavigator
    ? translateNav2(parse(translatedSchema, own, given), own, files)
    : { values: { ...own, navigator: undefined }, warnings: [] };
  if (!values.tree) {
    throw new UserError(
      'no tree was given. Name an XML file, as in "bt-bridge run navigate.xml", or set the parameter "tree"',
    );
  }
  const parameters = parse(nodeParametersSchema, values, given);
  if (isNavigator && parameters.state_file) {
    throw new UserError(
      'the navigator cannot have a "state_file", because each of its runs serves a goal that ends with the process. Give it to the node that sends those goals',
    );
  }
  return {
    parameters: { ...parameters, tree: findTree(parameters.tree) },
    warnings: [...warnings, ...warnOfUnknown([...given.keys()], isNavigator)],
  };
}

/** The parameters `blackboard.KEY` and `enums.NAME`, by the names that their user chose. */
export function namedValues(given: ReadonlyMap<string, unknown>): {
  blackboard: [string, unknown][];
  enums: Record<string, unknown>;
} {
  const under = (prefix: string): [string, unknown][] =>
    [...given].filter(([name]) => name.startsWith(prefix)).map(([name, value]) => [name.slice(prefix.length), value]);
  return { blackboard: under(BLACKBOARD_PREFIX), enums: Object.fromEntries(under(ENUMS)) };
}

function parse<Parsed>(schema: z.ZodType<Parsed>, values: object, given: ReadonlyMap<string, unknown>): Parsed {
  const { data, error } = schema.safeParse(values);
  if (error === undefined) return data;
  const problems = error.issues.map(({ path, message }) => {
    const [first, second = first] = path.map(String);
    const name = first === "enums" ? ENUMS + second : String(first === "navigator" ? second : first);
    return `the parameter "${name}" cannot be ${showValue(given.get(name))}. ${message}`;
  });
  throw new UserError(problems.join("\n"));
}

/** Not errors, because a section for "/**" can hold other nodes' parameters too. */
function warnOfUnknown(given: readonly string[], isNavigator: boolean): string[] {
  const own = Object.keys(nodeParametersSchema.shape).filter((name) => name !== "blackboard" && name !== "enums");
  const known = isNavigator ? [...own, ...NAV2_PARAMETERS] : own;
  return given
    .filter(
      (name) =>
        !known.includes(name) && !name.startsWith(BLACKBOARD_PREFIX) && !name.startsWith(ENUMS) && !FROM_ROS.test(name),
    )
    .flatMap((name) => {
      // A Nav2 file holds much that has no meaning here, so there only a likely misspelling is worth a word.
      const advice = didYouMean(name, known) ?? (isNavigator || `for an initial value, write ${BLACKBOARD_PREFIX}KEY`);
      return advice === true ? [] : `The parameter "${name}" is unknown and has no effect: ${advice}`;
    });
}

/** As `ros2 param` should show them. The blackboard shows its own keys. */
export function flattenParameters({
  blackboard,
  enums,
  navigator,
  ...others
}: NodeParameters): Record<string, unknown> {
  return {
    ...others,
    navigator: navigator !== undefined,
    ...(navigator && { ...navigator, default_nav_to_pose_bt_xml: others.tree }),
    ...Object.fromEntries(Object.entries(enums).map(([name, value]) => [ENUMS + name, value])),
  };
}
