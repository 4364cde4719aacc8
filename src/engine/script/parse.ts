import { ScriptSyntaxError, type Token, tokenAt } from "./tokens.js";

interface Link {
  readonly operator: string;
  readonly operand: Expression;
}

/** Operators that bind equally form a flat chain, so only real nesting makes an expression deep. */
export type Expression =
  | { readonly type: "literal"; readonly value: number | string; readonly isReal: boolean }
  | { readonly type: "name"; readonly name: string }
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
export function parseScript(text: string): Expression[] {
  if (text.length > MAX_LENGTH) throw new ScriptSyntaxError("the script is longer than the limit of 1 MiB", 0);
  return new Parser(text).statements();
}

class Parser {
  readonly #text: string;
  #token: Token;
  #depth = 0;

  constructor(text: string) {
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
    const { kind, text } = this.#token;
    if (PREFIXES.has(text)) return { type: "prefix", operator: this.#open(), operand: this.#close(this.#operand()) };
    if (text === "(") {
      this.#open();
      const inner = this.#close(this.#assignment());
      this.#expect(")");
      return inner;
    }
    if (kind === "symbol" || kind === "end") throw this.#unexpected("a value");
    this.#take();
    if (kind === "string") return { type: "literal", value: text.slice(1, -1), isReal: false };
    if (kind === "number") return { type: "literal", value: Number(text), isReal: /^\d+[.e]/i.test(text) };
    if (text === "true" || text === "false") return { type: "literal", value: Number(text === "true"), isReal: true };
    return { type: "name", name: text };
  }

  #level(): number {
    return LEVEL_OF.get(this.#token.text) ?? -1;
  }

  #take(): string {
    const { text, offset } = this.#token;
    this.#token = tokenAt(this.#text, offset + text.length);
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
    return new ScriptSyntaxError(`expected ${wanted}, found ${found}`, offset);
  }
}
