import { splitFieldKey } from "../fields.js";
import { SCRIPT_FUNCTIONS, type ScriptFunction, type ScriptFunctions } from "./functions.js";
import { ScriptSyntaxError, type Token, tokenAt } from "./tokens.js";

interface Link {
  readonly operator: string;
  readonly operand: Expression;
}

/** Operators that bind equally form a flat chain, so only real nesting makes an expression deep. */
export type Expression =
  | { readonly type: "literal"; readonly value: number | string; readonly isReal: boolean }
  /** A key, which may have fields and items, as in `places[order.to].x`. */
  | { readonly type: "name"; readonly name: string }
  /** A field or an item that no key can name, as in `stops[i + 1]`. `text` is how the container is written. */
  | { readonly type: "field"; readonly container: Expression; readonly step: Expression; readonly text: string }
  | {
      readonly type: "call";
      readonly name: string;
      readonly callee: ScriptFunction;
      readonly values: readonly Expression[];
    }
  | { readonly type: "prefix"; readonly operator: string; readonly operand: Expression }
  | { readonly type: "binary" | "comparison"; readonly first: Expression; readonly links: readonly Link[] }
  | { readonly type: "choice"; readonly test: Expression; readonly yes: Expression; readonly no: Expression }
  | { readonly type: "assignment"; readonly operator: string; readonly target: Expression; readonly value: Expression };

const MAX_DEPTH = 256;
/** A compiled script takes some hundreds of bytes for each of its characters. */
const MAX_LENGTH = 1024 * 1024;
const ASSIGNMENTS = new Set([":=", "=", "+=", "-=", "*=", "/="]);
const PREFIXES = new Set(["-", "~", "!"]);
const COMPARISONS = ["==", "!=", "<", ">", "<=", ">="];
/** Loosest first. */
const LEVELS = [["||"], ["&&"], COMPARISONS, ["|", "^"], ["&"], ["+", "-", ".."], ["*", "/"]];
const LEVEL_OF = new Map(LEVELS.flatMap((operators, level) => operators.map((operator) => [operator, level] as const)));

/** Parses a script into its statements, of which there is at least one. Throws a ScriptSyntaxError. */
export function parseScript(text: string, functions = SCRIPT_FUNCTIONS): Expression[] {
  if (text.length > MAX_LENGTH) throw new ScriptSyntaxError("the script is longer than the limit of 1 MiB", 0);
  return new Parser(text, functions).statements();
}

/** The expressions directly inside one. */
export function partsOf(expression: Expression): readonly Expression[] {
  switch (expression.type) {
    case "literal":
    case "name":
      return [];
    case "field":
      return [expression.container, expression.step];
    case "call":
      return expression.values;
    case "prefix":
      return [expression.operand];
    case "binary":
    case "comparison":
      return [expression.first, ...expression.links.map(({ operand }) => operand)];
    case "choice":
      return [expression.test, expression.yes, expression.no];
    case "assignment":
      return [expression.target, expression.value];
  }
}

class Parser {
  readonly #text: string;
  readonly #functions: ScriptFunctions;
  #token: Token;
  /** Where the token before it ends. */
  #end = 0;
  #depth = 0;

  constructor(text: string, functions: ScriptFunctions) {
    this.#functions = functions;
    this.#text = text;
    this.#token = tokenAt(text, 0);
  }

  statements(): Expression[] {
    if (this.#token.kind === "end") throw new ScriptSyntaxError("the script is empty", 0);
    const statements: Expression[] = [];
    do {
      statements.push(this.#assignment());
      while (this.#token.text === ";") this.#take();
    } while (this.#token.text !== "");
    return statements;
  }

  #assignment(): Expression {
    const first = this.#binary(0);
    const target = this.#choice(first);
    // As in BehaviorTree.CPP, `a ? b : c = 1` does not parse.
    if (target !== first || !ASSIGNMENTS.has(this.#token.text)) return target;
    if (target.type === "field" || (target.type === "name" && splitFieldKey(target.name))) {
      throw new ScriptSyntaxError(
        "a field or an item can only be read. Assign to a key, or compare with ==",
        this.#token.offset,
      );
    }
    const operator = this.#open();
    return { type: "assignment", operator, target, value: this.#close(this.#assignment()) };
  }

  #choice(test: Expression): Expression {
    if (this.#token.text !== "?") return test;
    this.#open();
    const yes = this.#assignment();
    this.#expect(":");
    return { type: "choice", test, yes, no: this.#close(this.#choice(this.#binary(0))) };
  }

  #binary(loosest: number): Expression {
    let first = this.#operand();
    for (let level = this.#level(); level >= loosest; level = this.#level()) {
      const links: Link[] = [];
      while (this.#level() === level) links.push({ operator: this.#take(), operand: this.#binary(level + 1) });
      first = { type: LEVELS[level] === COMPARISONS ? "comparison" : "binary", first, links };
    }
    return first;
  }

  #operand(): Expression {
    const { text, offset } = this.#token;
    if (PREFIXES.has(text)) return { type: "prefix", operator: this.#open(), operand: this.#close(this.#operand()) };
    return this.#fields(this.#value(), offset);
  }

  /** The fields and items that follow a value, which is written from `start` on. */
  #fields(container: Expression, start: number): Expression {
    const { kind, text: symbol } = this.#token;
    if (kind !== "field" && symbol !== "[") return container;
    const text = this.#text.slice(start, this.#end);
    this.#open();
    const step: Expression =
      symbol === "[" ? this.#assignment() : { type: "literal", value: symbol.slice(1), isReal: false };
    if (symbol === "[") this.#expect("]");
    const name = this.#text.slice(start, this.#end);
    const field: Expression = splitFieldKey(name) ? { type: "name", name } : { type: "field", container, step, text };
    return this.#close(this.#fields(field, start));
  }

  #value(): Expression {
    const { kind, text, offset } = this.#token;
    if (text === "(") {
      this.#open();
      const inner = this.#close(this.#assignment());
      this.#expect(")");
      return inner;
    }
    if (kind === "symbol" || kind === "field" || kind === "end") throw this.#unexpected("a value");
    this.#take();
    if (kind === "string") return { type: "literal", value: text.slice(1, -1), isReal: false };
    if (kind === "number") return { type: "literal", value: Number(text), isReal: /^\d+[.e]/i.test(text) };
    if (text === "true" || text === "false") return { type: "literal", value: Number(text === "true"), isReal: true };
    // No ; is needed between statements, so any other name before a bracket is a key.
    const callee = this.#token.text === "(" ? this.#functions.get(text) : undefined;
    return callee ? this.#call(text, callee, offset) : { type: "name", name: text };
  }

  #call(name: string, callee: ScriptFunction, offset: number): Expression {
    this.#open();
    const values = this.#token.text === ")" ? [] : [this.#assignment()];
    while (this.#token.text === "," && this.#take()) values.push(this.#assignment());
    this.#expect(")");
    const { minArguments: min, maxArguments: max } = callee;
    if (values.length < min || values.length > max) {
      throw new ScriptSyntaxError(
        `${name} takes ${min}${max > min ? " or more values" : " value"}, not ${values.length}`,
        offset,
      );
    }
    return this.#close({ type: "call", name, callee, values });
  }

  #level(): number {
    return LEVEL_OF.get(this.#token.text) ?? -1;
  }

  #take(): string {
    const { text, offset } = this.#token;
    this.#end = offset + text.length;
    this.#token = tokenAt(this.#text, this.#end);
    return text;
  }

  /** Takes a token that starts a level of nesting. */
  #open(): string {
    if (++this.#depth > MAX_DEPTH) {
      const message = `the script passes the limit of ${MAX_DEPTH} levels of nesting; split it into statements`;
      throw new ScriptSyntaxError(message, this.#token.offset);
    }
    return this.#take();
  }

  #close(nested: Expression): Expression {
    this.#depth--;
    return nested;
  }

  #expect(symbol: string): void {
    if (this.#token.text !== symbol) throw this.#unexpected(`"${symbol}"`);
    this.#take();
  }

  #unexpected(wanted: string): ScriptSyntaxError {
    const { kind, text, offset } = this.#token;
    const found = kind === "end" ? "the end of the script" : JSON.stringify(text.slice(0, 20));
    const hint =
      text === "," ? `. Decimals take a point, and the functions are ${[...this.#functions.keys()].join(", ")}` : "";
    return new ScriptSyntaxError(`expected ${wanted}, found ${found}${hint}`, offset);
  }
}
