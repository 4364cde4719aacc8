import { analyseScript } from "../engine/script/analyse.js";
import { SCRIPT_FUNCTIONS } from "../engine/script/functions.js";
import { type Expression, partsOf } from "../engine/script/parse.js";
import type { AttributeSpec, NodeSpec } from "../engine/tree-spec.js";
import { quoted } from "../xml/diagnostic.js";
import { atValue, type TreeCheck } from "./context.js";

const POST_SCRIPTS = new Set(["_onSuccess", "_onFailure", "_post", "_onHalted"]);

/** Python's operators parse here, as keys: the `;` between statements is optional. */
export const WORD_OPERATORS: ReadonlyMap<string, string> = new Map([
  ["and", "&&"],
  ["or", "||"],
  ["not", "!"],
]);

interface Doubt {
  readonly message: string;
  readonly fix: string;
}

/** Checks the script in a port, a guard or a post script. */
export function checkScript(node: NodeSpec, attribute: AttributeSpec, { report, severity }: TreeCheck): void {
  const { name, value } = attribute;
  const isCondition = !POST_SCRIPTS.has(name) && !(node.id === "Script" && name === "code");
  if (value.trim() === "") {
    // BehaviorTree.CPP loads a port with no text at all, and a Script then does nothing.
    const loads = value === "" && !name.startsWith("_");
    if (loads && !isCondition) return;
    const fix = "write a script, or remove it";
    report.add(loads ? "warning" : severity, atValue(node, attribute), "script-syntax", `${name} is empty`, fix);
    return;
  }
  const analysis = analyseScript(value);
  if (!analysis.ok) {
    report.add(severity, atValue(node, attribute, analysis.offset), "script-syntax", `in ${name}: ${analysis.message}`);
    return;
  }
  const doubt = report.wantsWarnings
    ? (unknownFunction(value) ?? doubtAbout(analysis.statements, analysis.reads, isCondition))
    : undefined;
  if (doubt) report.warn(atValue(node, attribute), "suspect-script", `in ${name}: ${doubt.message}`, doubt.fix);
}

/** It parses as two statements: a key, and whatever is in the brackets. */
function unknownFunction(script: string): Doubt | undefined {
  const calls = script.replace(/'[^']*'/g, "").matchAll(/\b([A-Za-z_]\w*)\(/g);
  const name = Array.from(calls, ([, each = ""]) => each).find(
    (each) => !SCRIPT_FUNCTIONS.has(each) && !WORD_OPERATORS.has(each),
  );
  if (name === undefined) return undefined;
  return {
    message: `${quoted(name)} is not a function`,
    fix: `the functions are ${[...SCRIPT_FUNCTIONS.keys()].join(", ")}`,
  };
}

function doubtAbout(
  statements: readonly Expression[],
  reads: ReadonlySet<string>,
  isCondition: boolean,
): Doubt | undefined {
  for (const [word, symbol] of WORD_OPERATORS) {
    if (reads.has(word)) return { message: `"${word}" is read as a key, not as an operator`, fix: `write ${symbol}` };
  }
  if (statements.some((each) => each.type === "assignment" && each.target.type !== "name")) {
    return { message: "the left side of an assignment is not a key", fix: "to compare, write ==" };
  }
  const last = statements.at(-1);
  if (isCondition && last?.type === "assignment" && last.operator === "=") {
    return { message: "this condition assigns, and does not compare", fix: "write ==, or := if it is meant" };
  }
  if (!(isCondition ? statements.slice(0, -1) : statements).every(assigns)) {
    const fix = isCondition ? "only the last one decides: join them with && or ||" : "to assign, write := or =";
    return { message: "a statement has no effect", fix };
  }
  return undefined;
}

function assigns(expression: Expression): boolean {
  return expression.type === "assignment" || partsOf(expression).some(assigns);
}
