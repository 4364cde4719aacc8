import { analyseScript } from "../engine/script/analyse.js";
import type { Expression } from "../engine/script/parse.js";
import type { AttributeSpec, NodeSpec } from "../engine/tree-spec.js";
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
  const doubt = report.wantsWarnings ? doubtAbout(analysis.statements, analysis.reads, isCondition) : undefined;
  if (doubt) report.warn(atValue(node, attribute), "suspect-script", `in ${name}: ${doubt.message}`, doubt.fix);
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
  switch (expression.type) {
    case "assignment":
      return true;
    case "prefix":
      return assigns(expression.operand);
    case "binary":
    case "comparison":
      return assigns(expression.first) || expression.links.some(({ operand }) => assigns(operand));
    case "choice":
      return [expression.test, expression.yes, expression.no].some(assigns);
    case "literal":
    case "name":
      return false;
  }
}
