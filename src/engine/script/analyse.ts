import type { ScriptFunctions } from "./functions.js";
import { type Expression, parseScript, partsOf } from "./parse.js";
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
export function analyseScript(text: string, functions?: ScriptFunctions): ScriptAnalysis {
  const reads = new Set<string>();
  const writes = new Set<string>();
  const assigns = new Set<string>();
  const creates = new Set<string>();

  function visit(expression: Expression): void {
    if (expression.type === "name") reads.add(expression.name);
    if (expression.type !== "assignment") {
      for (const part of partsOf(expression)) visit(part);
      return;
    }
    const { operator, target, value } = expression;
    const replaced = operator === ":=" ? creates : operator === "=" ? assigns : undefined;
    if (target.type === "name") for (const keys of [writes, replaced]) keys?.add(target.name);
    if (replaced === undefined) visit(target);
    visit(value);
  }

  try {
    const statements = parseScript(text, functions);
    for (const statement of statements) visit(statement);
    return { ok: true, statements, reads, writes, assigns, creates };
  } catch (error) {
    if (error instanceof ScriptSyntaxError) return { ok: false, message: error.message, offset: error.offset };
    throw error;
  }
}
