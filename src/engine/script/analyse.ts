import { type Expression, parseScript } from "./parse.js";
import { ScriptSyntaxError } from "./tokens.js";

export type ScriptAnalysis =
  | { readonly ok: true; readonly reads: ReadonlySet<string>; readonly writes: ReadonlySet<string> }
  | { readonly ok: false; readonly message: string; readonly offset: number };

/** The keys that a script reads and writes, or its syntax error. Enum names count as reads. */
export function analyseScript(text: string): ScriptAnalysis {
  const reads = new Set<string>();
  const writes = new Set<string>();

  function visit(expression: Expression): void {
    switch (expression.type) {
      case "literal":
        break;
      case "name":
        reads.add(expression.name);
        break;
      case "prefix":
        visit(expression.operand);
        break;
      case "binary":
      case "comparison":
        visit(expression.first);
        for (const link of expression.links) visit(link.operand);
        break;
      case "choice":
        for (const part of [expression.test, expression.yes, expression.no]) visit(part);
        break;
      case "assignment":
        if (expression.target.type === "name") writes.add(expression.target.name);
        if (expression.operator !== ":=" && expression.operator !== "=") visit(expression.target);
        visit(expression.value);
        break;
    }
  }

  try {
    for (const statement of parseScript(text)) visit(statement);
  } catch (error) {
    if (error instanceof ScriptSyntaxError) return { ok: false, message: error.message, offset: error.offset };
    throw error;
  }
  return { ok: true, reads, writes };
}
