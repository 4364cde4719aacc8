export interface Token {
  readonly kind: "number" | "string" | "name" | "field" | "symbol" | "end";
  readonly text: string;
  readonly offset: number;
}

/** A script that does not parse. `offset` is a position in its text. */
export class ScriptSyntaxError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

/** Longest first. A token carries one of these very strings, which compare much faster than slices of the script. */
const SYMBOLS = [":=", "+=", "-=", "*=", "/=", "==", "!=", "<=", ">=", "&&", "||", "..", ..."+-*/=<>!~&|^?:;()[],"];
const SPACE = /\s*/y;
const PATTERNS = [
  ["name", /[\p{L}_@][\p{L}\p{M}\p{N}_]*/uy],
  ["field", /\.[\p{L}_][\p{L}\p{M}\p{N}_]*/uy],
  ["number", /0[xX][\da-fA-F]+|\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y],
  ["string", /'[^']*'/y],
] as const;
const NUMBER_TAIL = /[\p{L}_]|\.(?!\.)/uy;

/** The first token at or after `from`. */
export function tokenAt(script: string, from: number): Token {
  const offset = endOfMatch(SPACE, script, from) ?? from;
  if (offset === script.length) return { kind: "end", text: "", offset };
  for (const [kind, pattern] of PATTERNS) {
    const end = endOfMatch(pattern, script, offset);
    if (end === undefined) continue;
    if (kind === "number" && endOfMatch(NUMBER_TAIL, script, end) !== undefined) {
      throw new ScriptSyntaxError("malformed number; write it like 12, 1.5, 2e3 or 0x1F", offset);
    }
    return { kind, text: script.slice(offset, end), offset };
  }
  const symbol = SYMBOLS.find((text) => script.startsWith(text, offset));
  if (symbol !== undefined) return { kind: "symbol", text: symbol, offset };
  throw new ScriptSyntaxError(explain(String.fromCodePoint(script.codePointAt(offset) ?? 0)), offset);
}

function endOfMatch(pattern: RegExp, script: string, offset: number): number | undefined {
  pattern.lastIndex = offset;
  return pattern.test(script) ? pattern.lastIndex : undefined;
}

function explain(character: string): string {
  if (character === "'") return "this text has no closing quote";
  if (character === '"') return "unexpected double quote; write text in single quotes";
  if (character === "{" || character === "}") return "unexpected brace; a script names a key without braces";
  if (character === ".") return 'unexpected "."; write 0.5 rather than .5, and an item of a list as stops[0]';
  return `unexpected ${JSON.stringify(character)}`;
}
