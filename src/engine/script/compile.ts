import type { Blackboard, Entry } from "../blackboard.js";
import { TickError } from "../tick-error.js";
import { asPlainNumber } from "../values.js";
import { overwrite } from "./assign.js";
import { applyBinary, applyPrefix, compare, type Enums, isTrue } from "./operators.js";
import { type Expression, parseScript } from "./parse.js";

export { isTrue } from "./operators.js";

/** Runs a script and gives the value of its last statement. Throws a TickError. */
export type Script = () => unknown;

interface Compiled {
  readonly run: Script;
  /** Whether the number that `run` last gave is a real. It decides the kind of a new entry. */
  readonly gaveReal: () => boolean;
}

interface Scope {
  readonly blackboard: Blackboard;
  readonly enums: Enums;
}

type Of<Type extends Expression["type"]> = Expression & { readonly type: Type };

const NO_ENUMS: Enums = new Map();
const always = (): boolean => true;
const never = (): boolean => false;

/** Compiles a script to a closure over its entries. Throws a ScriptSyntaxError. */
export function compileScript(text: string, blackboard: Blackboard, enums = NO_ENUMS): Script {
  const statements = parseScript(text).map((statement) => compile(statement, { blackboard, enums }).run);
  const last = statements.pop() as Script;
  if (statements.length === 0) return last;
  return () => {
    for (const statement of statements) statement();
    return last();
  };
}

function compile(expression: Expression, scope: Scope): Compiled {
  switch (expression.type) {
    case "literal": {
      const { value, isReal } = expression;
      return { run: () => value, gaveReal: isReal ? always : never };
    }
    case "name":
      return compileName(expression.name, scope);
    case "prefix": {
      const { operator } = expression;
      const operand = compile(expression.operand, scope).run;
      return { run: () => applyPrefix(operator, operand()), gaveReal: always };
    }
    case "binary":
    case "comparison":
      return { run: compileChain(expression, scope), gaveReal: always };
    case "choice":
      return compileChoice(expression, scope);
    case "assignment":
      return compileAssignment(expression, scope);
  }
}

function compileName(key: string, { blackboard, enums }: Scope): Compiled {
  const constant = enums.get(key);
  if (constant !== undefined) return { run: () => constant, gaveReal: always };
  const entry = blackboard.entry(key);
  return { run: () => read(entry, key), gaveReal: () => entry.isReal };
}

function read(entry: Entry, key: string): unknown {
  const { value } = entry;
  if (typeof value === "number") return value;
  if (value === undefined) {
    throw new TickError(`the script reads "${key}", which has no value. Write it first, or quote it if it is text`);
  }
  return asPlainNumber(value);
}

function compileChain(chain: Of<"binary" | "comparison">, scope: Scope): Script {
  const { enums } = scope;
  const first = compile(chain.first, scope).run;
  const links = chain.links.map(({ operator, operand }) => ({ operator, operand: compile(operand, scope).run }));
  if (chain.type === "binary") {
    return () => {
      let value = first();
      for (const { operator, operand } of links) value = applyBinary(operator, value, operand());
      return value;
    };
  }
  return () => {
    let left = first();
    for (const { operator, operand } of links) {
      const right = operand();
      if (!compare(operator, left, right, enums)) return 0;
      left = right;
    }
    return 1;
  };
}

function compileChoice(choice: Of<"choice">, scope: Scope): Compiled {
  const test = compile(choice.test, scope).run;
  const yes = compile(choice.yes, scope);
  const no = compile(choice.no, scope);
  let taken = yes;
  const run = (): unknown => {
    const value = test();
    // Here alone BehaviorTree.CPP takes any text as true, and trees may lean on that.
    taken = (typeof value === "string" ? value !== "" : isTrue(value)) ? yes : no;
    return taken.run();
  };
  return { run, gaveReal: () => taken.gaveReal() };
}

function compileAssignment({ operator, target, value }: Of<"assignment">, scope: Scope): Compiled {
  if (target.type !== "name") {
    const refuse = (): never => {
      throw new TickError(`the left side of "${operator}" must be a key`);
    };
    return { run: refuse, gaveReal: never };
  }
  const key = target.name;
  const entry = scope.blackboard.entry(key);
  const source = compile(value, scope);
  const creates = operator === ":=";
  const arithmetic = creates || operator === "=" ? undefined : operator.charAt(0);
  const run = (): unknown => {
    if (!creates && !entry.exists) throw new TickError(`"${key}" does not exist. Create it with ":="`);
    let result = source.run();
    if (arithmetic !== undefined) result = applyBinary(arithmetic, read(entry, key), result);
    if (entry.value === undefined) entry.write(result, source.gaveReal());
    else overwrite(entry, key, result, scope.enums);
    return read(entry, key);
  };
  return { run, gaveReal: () => entry.isReal };
}
