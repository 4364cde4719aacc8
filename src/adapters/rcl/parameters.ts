import { readFileSync } from "node:fs";
import type { ParameterSection } from "./rclnodejs.js";

/** What rcl's `-p` calls a parameter that names no node. */
const EVERY_NODE = "/**";
const VALUE_FLAGS = ["-p", "--param"];
const FILE_FLAG = "--params-file";
const PARAMETERS_KEY = "ros__parameters";

/**
 * The values for one node, from the sections that rcl has read out of `argv`. A later one wins. rcl merges sections of
 * one name and so loses their order, which is read again from the arguments if two sections give one parameter.
 */
export async function parametersFor(
  nodeName: string,
  sections: readonly ParameterSection[],
  argv: readonly string[],
): Promise<Map<string, unknown>> {
  const own = sections
    .filter(({ name }) => addresses(name, nodeName))
    // rcl gives an empty list no type, and so no value.
    .flatMap(({ name: section, parameters }) => parameters.map(({ name, value = [] }) => ({ section, name, value })));
  if (new Set(own.map(({ name }) => name)).size < own.length) {
    const order = await givenOrder(argv);
    own.sort((a, b) => order.lastIndexOf(placeOf(a.section, a.name)) - order.lastIndexOf(placeOf(b.section, b.name)));
  }
  return new Map(own.map(({ name, value }) => [name, value]));
}

/** The command line without its parameters, which rcl then cannot refuse. */
export function withoutParameters(argv: readonly string[]): string[] {
  const isFlag = (argument = ""): boolean => argument === FILE_FLAG || VALUE_FLAGS.includes(argument);
  return argv.filter((argument, index) => !isFlag(argument) && !isFlag(argv[index - 1]));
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

function placeOf(section: string, name: string): string {
  return `${section.replace(/\/+/g, "/")} ${name}`;
}

/** The place of every parameter in arguments that rcl has accepted. */
async function givenOrder(argv: readonly string[]): Promise<string[]> {
  const { parseDocument } = await import("yaml");
  return argv.flatMap((argument, index) => {
    const flag = argv[index - 1] ?? "";
    if (flag === FILE_FLAG) {
      const document = parseDocument(readFileSync(argument, "utf8"), { schema: "failsafe", uniqueKeys: false });
      return keyPaths(document.toJS({ mapAsMap: true })).map((keys) => {
        const at = keys.indexOf(PARAMETERS_KEY);
        return placeOf(keys.slice(0, at).join("/"), keys.slice(at + 1).join("."));
      });
    }
    const [, section = EVERY_NODE, name] = /^(?:([^:]+):)?([^:]+):=/.exec(argument) ?? [];
    return name && VALUE_FLAGS.includes(flag) ? placeOf(section, name) : [];
  });
}

function keyPaths(value: unknown): string[][] {
  if (!(value instanceof Map)) return [[]];
  return [...value].flatMap(([key, inner]) => keyPaths(inner).map((keys) => [String(key), ...keys]));
}
