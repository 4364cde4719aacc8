import { type Blackboard, Entry } from "../blackboard.js";
import { missingField } from "../field-entry.js";
import { asData, describeMissingField, fieldOf } from "../fields.js";
import { NoValueError, TickError } from "../tick-error.js";
import { overwrite } from "./assign.js";
import type { ScriptFunctions } from "./functions.js";
import { applyBinary, applyPrefix, asScriptValue, compare, type Enums, isTrue } from "./operators.js";
import { type Expression, parseScript } from "./parse.js";

export { isTrue } from "./operators.js";

/** Runs a script and gives the value of its last statement. Throws a TickError. */
export type Script = () => unknown;

interface Compiled {
  readonly run: Script;
  /** Whether the number that `run` last gave is a real. It decides the kind of a new entry. */
  readonly gaveReal: () => boolean;
  /** Holds the value of a name or a constant, so that a number can be read without a call. Empty otherwise. */
  readonly entry: Entry;
}

interface Link {
  readonly operator: string;
  readonly operand: Compiled;
}

interface Scope {
  readonly blackboard: Blackboard;
  readonly enums: Enums;
}

type Of<Type extends Expression["type"]> = Expression & { readonly type: Type };

const NO_ENUMS: Enums = new Map();
const EMPTY = new Entry();
const always = (): boolean => true;

/** Compiles a script to a closure over its entries. Throws a ScriptSyntaxError. */
export function compileScript(
  text: string,
  blackboard: Blackboard,
  enums = NO_ENUMS,
  functions?: ScriptFunctions,
): Script {
  const statements = parseScript(text, functions).map((statement) => compile(statement, { blackboard, enums }).run);
  const last = statements.pop() as Script;
  if (statements.length === 0) return last;
  return () => {
    for (let index = 0; index < statements.length; index++) (statements[index] as Script)();
    return last();
  };
}

function compile(expression: Expression, scope: Scope): Compiled {
  switch (expression.type) {
    case "literal":
      return constant(expression.value, expression.isReal);
    case "name":
      return compileName(expression.name, scope);
    case "field":
      return compileField(expression, scope);
    case "call": {
      const values = expression.values.map((value) => compile(value, scope));
      return computed(() => expression.callee.apply(values.map(evaluate), scope.enums));
    }
    case "prefix": {
      const { operator } = expression;
      const operand = compile(expression.operand, scope);
      return computed(() => applyPrefix(operator, evaluate(operand)));
    }
    case "binary":
    case "comparison": {
      // The loop stays in this function, because a legal script can recurse through it 1,800 deep.
      const first = compile(expression.first, scope);
      const links: Link[] = [];
      for (const { operator, operand } of expression.links) links.push({ operator, operand: compile(operand, scope) });
      if (links.some(({ operator }) => operator === "..")) return computed(joining(first, links));
      if (links.length === 1) return computed(pair(expression.type, first, links[0] as Link, scope.enums));
      return computed(expression.type === "binary" ? binary(first, links) : comparison(first, links, scope.enums));
    }
    case "choice":
      return compileChoice(expression, scope);
    case "assignment":
      return compileAssignment(expression, scope);
  }
}

function evaluate(compiled: Compiled): unknown {
  const { value } = compiled.entry;
  return typeof value === "number" ? value : compiled.run();
}

/** Every operator gives a real. */
function computed(run: Script, gaveReal = always): Compiled {
  return { run, gaveReal, entry: EMPTY };
}

function stored(entry: Entry, run: Script): Compiled {
  return { run, gaveReal: () => entry.isReal, entry };
}

function constant(value: number | string, isReal: boolean): Compiled {
  const entry = new Entry();
  entry.write(value, isReal);
  return stored(entry, () => value);
}

function compileName(key: string, { blackboard, enums }: Scope): Compiled {
  const enumValue = enums.get(key);
  if (enumValue !== undefined) return constant(enumValue, true);
  const entry = blackboard.entry(key);
  return stored(entry, () => read(entry, key));
}

function compileField({ container, step, text }: Of<"field">, scope: Scope): Compiled {
  const [whole, part] = [compile(container, scope), compile(step, scope)];
  return computed(() => {
    const [data, name] = [asData(evaluate(whole)), evaluate(part)];
    const value = fieldOf(data, name) ?? undefined;
    if (value === undefined) throw new TickError(describeMissingField(text, data, name));
    return asScriptValue(value);
  });
}

function read(entry: Entry, key: string): unknown {
  const { value } = entry;
  if (value !== undefined) return asScriptValue(value);
  const missing = missingField(entry);
  if (missing !== undefined) throw new TickError(missing);
  throw new NoValueError(`the script reads "${key}", which has no value. Write it first, or quote it if it is text`);
}

function binary(first: Compiled, links: readonly Link[]): Script {
  return () => {
    let value = evaluate(first);
    for (let index = 0; index < links.length; index++) {
      const { operator, operand } = links[index] as Link;
      value = applyBinary(operator, value, evaluate(operand));
    }
    return value;
  };
}

/** A number that a SubTree gave as `007` is joined as it was written. */
function joining(first: Compiled, links: readonly Link[]): Script {
  const spelt = (operand: Compiled, operator: string | undefined): Compiled =>
    operator === ".." ? computed(() => operand.entry.spelling ?? evaluate(operand)) : operand;
  return binary(
    spelt(first, links[0]?.operator),
    links.map(({ operator, operand }) => ({ operator, operand: spelt(operand, operator) })),
  );
}

function comparison(first: Compiled, links: readonly Link[], enums: Enums): Script {
  return () => {
    let left = evaluate(first);
    for (const { operator, operand } of links) {
      const right = evaluate(operand);
      if (!compare(operator, left, right, enums)) return 0;
      left = right;
    }
    return 1;
  };
}

/** A chain of one link, which most are. `evaluate` is written out, so that the JIT learns what each side calls. */
function pair(type: "binary" | "comparison", first: Compiled, { operator, operand }: Link, enums: Enums): Script {
  const { entry: left, run: runLeft } = first;
  const { entry: right, run: runRight } = operand;
  if (type === "binary") {
    return () => {
      const a = typeof left.value === "number" ? left.value : runLeft();
      return applyBinary(operator, a, typeof right.value === "number" ? right.value : runRight());
    };
  }
  return () => {
    const a = typeof left.value === "number" ? left.value : runLeft();
    return compare(operator, a, typeof right.value === "number" ? right.value : runRight(), enums) ? 1 : 0;
  };
}

function compileChoice(choice: Of<"choice">, scope: Scope): Compiled {
  const test = compile(choice.test, scope).run;
  const yes = compile(choice.yes, scope);
  const no = compile(choice.no, scope);
  let taken = yes;
  const gaveReal = (): boolean => taken.gaveReal();
  return computed(() => {
    taken = isTrue(test()) ? yes : no;
    return evaluate(taken);
  }, gaveReal);
}

function compileAssignment({ operator, target, value }: Of<"assignment">, scope: Scope): Compiled {
  if (target.type !== "name") {
    return computed(() => {
      throw new TickError(`the left side of "${operator}" must be a key`);
    });
  }
  const { blackboard, enums } = scope;
  const key = target.name;
  const entry = blackboard.entry(key);
  const source = compile(value, scope);
  const { entry: sourceEntry, run: runSource } = source;
  const creates = operator === ":=";
  const arithmetic = creates || operator === "=" ? undefined : operator.charAt(0);
  const gaveReal = (): boolean => entry.isReal;
  return computed(() => {
    if (!creates && !entry.exists) throw new TickError(`"${key}" does not exist. Create it with ":="`);
    let result = typeof sourceEntry.value === "number" ? sourceEntry.value : runSource();
    if (arithmetic !== undefined) result = applyBinary(arithmetic, read(entry, key), result);
    if (entry.value !== undefined) return overwrite(entry, key, result, enums);
    entry.write(result, source.gaveReal());
    return result;
  }, gaveReal);
}
