import { Blackboard } from "../../engine/blackboard.js";
import { indexKeys, withContainers } from "../../engine/fields.js";
import { analyseScript } from "../../engine/script/analyse.js";
import { compileScript, isTrue } from "../../engine/script/compile.js";
import { type Expression, partsOf } from "../../engine/script/parse.js";
import { TickError } from "../../engine/tick-error.js";
import { showValue } from "../../engine/values.js";
import { quoted } from "../../xml/diagnostic.js";
import { suggest } from "../suggest.js";
import type { Declaration } from "./declaration.js";
import type { Mapping } from "./mapping.js";
import type { YamlFile } from "./yaml-file.js";

/** How ROS spells a message's constants. */
const CONSTANT = /^[A-Z][A-Z\d_]*$/;

/** True, or why not. It takes the values of the leaf's ports. */
export type Condition = (values: Readonly<Record<string, unknown>>) => true | string;

/** Compiles a leaf's `succeed_if`, if it has one, and reports the mistakes in it. */
export function readCondition(file: YamlFile, leaf: Declaration, mapping: Mapping): Condition | undefined {
  const text = leaf.succeed_if;
  const path = [leaf.id, "succeed_if"];
  const analysis = text === undefined ? undefined : analyseScript(text);
  if (text === undefined || analysis === undefined) return undefined;
  if (!analysis.ok) {
    const fix = "write a condition in the tree's script language, such as level >= min && mode == 'auto'";
    file.error({ path, offset: analysis.offset }, "script-syntax", `in succeed_if: ${analysis.message}`, fix);
    return undefined;
  }
  if (analysis.statements.length > 1) {
    // The script language needs no ; between statements, so it takes two lines, or "a and b", for several.
    const message = `succeed_if has ${analysis.statements.length} conditions in a row, and only the last would count`;
    file.error({ path }, "script-syntax", message, "write && for and, || for or, and ! for not");
    return undefined;
  }
  const placeOf = (name: string): { path: string[]; offset: number } => ({
    path,
    offset: Math.max(0, text.search(new RegExp(`(?<!\\w)${name}(?!\\w)`))),
  });
  for (const name of analysis.writes) {
    file.error(placeOf(name), "script-syntax", `succeed_if assigns to ${quoted(name)}`, "compare with ==");
  }
  const ports = [...mapping.outputs.map(({ port }) => port), ...Object.keys(mapping.inputs)];
  const enums = new Map(Object.entries(mapping.enums ?? {}).filter(([name]) => !ports.includes(name)));
  const names = namesIn(analysis.reads).filter((name) => !enums.has(name));
  // The type has a warning of its own, and the leaf may never run here.
  const unverified = mapping.hasAnswerType ? [] : names.filter((name) => CONSTANT.test(name) && !ports.includes(name));
  for (const name of names.filter((each) => !unverified.includes(each))) {
    const output = mapping.outputs.find(({ port }) => port === name);
    if (!ports.includes(name)) {
      const known = [...ports, ...enums.keys()];
      const fix = `${known.length > 0 ? `${suggest(name, known)}\n` : ""}a field needs an output, and a text 'quotes'`;
      file.error(placeOf(name), "unknown-port", `succeed_if reads ${quoted(name)}, which is not a port`, fix);
    } else if (
      isUsedWhole(name, analysis.statements[0] as Expression) &&
      (output?.field?.array || typeof output?.field?.type === "object")
    ) {
      const message = `succeed_if reads ${quoted(name)}, which is not a number, a flag or a text`;
      file.error(
        placeOf(name),
        "bad-value",
        message,
        `read one value inside it, as in ${name}${output.field.array ? "[0]" : ".field"}`,
      );
    }
  }

  const scope = new Blackboard();
  const script = compileScript(text, scope, enums);
  return (values) => {
    if (unverified.length > 0) {
      throw new TickError(
        `succeed_if reads ${unverified[0]}, and the constants of ${leaf.type} are not known here. Give its number under enums in ${file.name}`,
      );
    }
    for (const name of names) {
      if (values[name] === undefined) {
        return `there is no ${mapping.outputs.find(({ port }) => port === name)?.text ?? name}`;
      }
      scope.set(name, values[name]);
    }
    if (isTrue(script())) return true;
    return [
      `${text.trim()} is false`,
      ...[...analysis.reads]
        .filter((key) => !enums.has(key))
        .map((key) => `${key} is ${showValue(scope.entry(key).value)}`),
    ].join(", ");
  };
}

/** The names behind the keys that a condition reads: `ranges` and `i` for `ranges[i]`. */
export function namesIn(reads: Iterable<string>): string[] {
  const keys = [...reads].flatMap((key) => [key, ...indexKeys(key)]);
  return [...new Set(keys.map((key) => withContainers(key).at(-1) as string))];
}

/** Whether an operator is applied to the port itself, and not to a field or a function of it. */
function isUsedWhole(port: string, expression: Expression): boolean {
  if (expression.type === "name") return expression.name === port;
  return (
    expression.type !== "call" &&
    expression.type !== "field" &&
    partsOf(expression).some((part) => isUsedWhole(port, part))
  );
}
