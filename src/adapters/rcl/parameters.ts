import { EndpointError } from "../../ros/transport.js";
import { rclReason } from "./rcl-reason.js";
import type { Context, Node, ParameterSection, Rclnodejs } from "./rclnodejs.js";

const PARAMETER_FLAGS = ["-p", "--param", "--params-file"];

/** The codes of `rcl_interfaces/ParameterType`, for one value and for an array. */
const TYPE_CODES = { boolean: [1, 6], bigint: [2, 7], number: [3, 8], string: [4, 9] } as const;

/** Starts rcl with a command line. Throws an `EndpointError` if rcl refuses it. */
export function initContext({ addon, Context }: Rclnodejs, argv: readonly string[]): Context {
  const context = new Context();
  try {
    addon.init(context.handle, argv);
  } catch (error) {
    throw new EndpointError(`ROS 2 cannot start: ${rclReason(error)}`);
  }
  return context;
}

/**
 * Takes the parameters out of a command line, as sections in the order that they were given. rcl reads each argument
 * alone, because together it merges sections of one name, and an earlier file can then beat a later `-p`.
 */
export function extractParameters(
  rclnodejs: Rclnodejs,
  argv: readonly string[],
): { readonly sections: ParameterSection[]; readonly otherArguments: string[] } {
  const sections: ParameterSection[] = [];
  const otherArguments: string[] = [];
  const rest = [...argv];
  let forRos = false;
  for (let argument = rest.shift(); argument !== undefined; argument = rest.shift()) {
    if (argument === "--ros-args" || argument === "--") forRos = argument === "--ros-args";
    if (!forRos || !PARAMETER_FLAGS.includes(argument)) {
      otherArguments.push(argument);
      continue;
    }
    const context = initContext(rclnodejs, [
      "--ros-args",
      "--disable-external-lib-logs",
      argument,
      ...rest.splice(0, 1),
    ]);
    sections.push(...(rclnodejs.addon.getParameterOverrides(context.handle) ?? []));
    context.shutdown();
  }
  return { sections, otherArguments };
}

/** The values for one node. A later one wins. */
export function parametersFor(nodeName: string, sections: readonly ParameterSection[]): Map<string, unknown> {
  const own = sections.filter(({ name }) => addresses(name, nodeName)).flatMap(({ parameters }) => parameters);
  // rcl gives an empty list no type, and so no value.
  return new Map(own.map(({ name, value = [] }) => [name, value]));
}

/** As in rclcpp, `*` is one name and `**` any number of them. A bare name means that node in any namespace. */
function addresses(section: string, nodeName: string): boolean {
  const names = section.split("/").filter(Boolean);
  if (!section.includes("/")) names.unshift("**");
  const pattern = names.map((name) =>
    name === "**" ? "(/\\w+)*" : name === "*" ? "/\\w+" : `/${name.replace(/\W/g, "\\$&")}`,
  );
  return new RegExp(`^${pattern.join("")}$`).test(nodeName);
}

/** Shows values to `ros2 param`. Objects become dotted names; what is undefined or already declared is left out. */
export function declareReadOnly(rclnodejs: Rclnodejs, node: Node, values: object, prefix = ""): void {
  for (const [key, value] of Object.entries(values)) {
    const name = prefix + key;
    if (value === undefined || value === null || node.hasParameter(name)) continue;
    const isArray = Array.isArray(value);
    if (typeof value === "object" && !isArray) {
      declareReadOnly(rclnodejs, node, value, `${name}.`);
      continue;
    }
    const given: unknown[] = isArray ? value : [value];
    const items = given.every(Number.isSafeInteger) ? given.map((item) => BigInt(item as number)) : given;
    const type = TYPE_CODES[typeof (items[0] ?? "") as keyof typeof TYPE_CODES][isArray ? 1 : 0];
    node.declareParameters(
      [new rclnodejs.Parameter(name, type, isArray ? items : items[0])],
      [new rclnodejs.ParameterDescriptor(name, type, "Read at start.", true)],
    );
  }
}
