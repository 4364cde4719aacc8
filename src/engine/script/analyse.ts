import { type Expression, parseScript } from "./parse.js";
import { ScriptSyntaxError } from "./tokens.js";

export type ScriptAnalysis =
  | {
      readonly ok: true;
      readonly statements: readonly Expression[];
      readonly reads: ReadonlySet<string>;
      readonly writes: ReadonlySet<string>;
      /** The keys that it writes with `=`, which gives a value to a key that exists. */
      readonly assigns: ReadonlySet<string>;
      /** The keys that it writes with `:=`. */
      readonly creates: ReadonlySet<string>;
    }
  | { readonly ok: false; readonly message: string; readonly offset: number };

/** The keys that a script reads and writes, or its syntax error. Enum names count as reads. */
export function analyseScript(text: string): ScriptAnalysis {
  const reads = new Set<string>();
  const writes = new Set<string>();
  const assigns = new Set<string>();
  const creates = new Set<string>();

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
      case "assignment": {
        const { operator, target, value } = expression;
        const replaced = operator === ":=" ? creates : operator === "=" ? assigns : undefined;
        if (target.type === "name") for (const keys of [writes, replaced]) keys?.add(target.name);
        if (replaced === undefined) visit(target);
        visit(value);
        break;
      }
    }
  }

  try {
    const statements = parseScript(text);
    for (const statement of statements) visit(statement);
    return { ok: true, statements, reads, writes, assigns, creates };
  } catch (error) {
    if (error instanceof ScriptSyntaxError) return { ok: false, message: error.message, offset: error.offset };
    throw error;
  }
}
