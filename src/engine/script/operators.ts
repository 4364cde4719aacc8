import { TickError } from "../tick-error.js";
import { asPlainNumber, flagFromText, nearlyEqual, numberFromText, showValue } from "../values.js";

/** Names that scripts read as numbers. */
export type Enums = ReadonlyMap<string, number>;

/** The operators that read text as the number or flag that it spells. With `+`, joining could be meant. */
const READ_TEXT = new Set(["!", "-", "*", "/", "&&", "||"]);

/** An integer that a number would round, such as an order's ID, stays whole until something calculates with it. */
export function asScriptValue(value: unknown): unknown {
  return typeof value === "bigint" && !Number.isSafeInteger(Number(value)) ? value : asPlainNumber(value);
}

/** The truth of a script's value. Zero is false; text must spell a flag or a number, or this throws a TickError. */
export function isTrue(value: unknown): boolean {
  if (typeof value === "number") return value !== 0;
  const meaning = spelledNumber(value);
  if (meaning === undefined) throw new TickError(`${showValue(value)} is neither true nor false`);
  return meaning !== 0;
}

/** A number, or the one that text spells. A flag is 1 or 0. */
function spelledNumber(value: unknown): number | undefined {
  if (typeof value !== "string")
    return typeof value === "number" || typeof value === "bigint" ? Number(value) : undefined;
  const meaning = flagFromText(value) ?? numberFromText(value);
  return meaning === undefined ? undefined : Number(meaning);
}

/** Reads text that stands where a number is wanted. */
export function toNumber(value: unknown, enums: Enums): number {
  if (typeof value === "number" || typeof value === "bigint") return Number(value);
  if (value === "true" || value === "false") return Number(value === "true");
  const number = typeof value === "string" ? (enums.get(value) ?? numberFromText(value)) : undefined;
  if (number === undefined) throw new TickError(`${showValue(value)} is not a number`);
  return number;
}

export function applyPrefix(operator: string, given: unknown): number {
  const value = typeof given === "string" && READ_TEXT.has(operator) ? spelledNumber(given) : asPlainNumber(given);
  if (typeof value !== "number") throw new TickError(`"${operator}" needs a number, not ${showValue(given)}`);
  if (operator === "!") return value === 0 ? 1 : 0;
  return operator === "-" ? -value : -Math.trunc(value) - 1;
}

export function applyBinary(operator: string, a: unknown, b: unknown): number | string {
  if (typeof a === "number" && typeof b === "number") {
    switch (operator) {
      case "+":
        return a + b;
      case "-":
        return a - b;
      case "*":
        return a * b;
      case "/":
        return a / b;
      case "&&":
        return a !== 0 && b !== 0 ? 1 : 0;
      case "||":
        return a !== 0 || b !== 0 ? 1 : 0;
      case "&":
      case "|":
      case "^":
        return applyBitwise(operator, a, b);
    }
  } else if (operator === "+" ? typeof a === "string" && typeof b === "string" : operator === "..") {
    if (typeof a !== "object" && typeof b !== "object") return `${a}${b}`;
  } else if (typeof a === "bigint" || typeof b === "bigint") {
    return applyBinary(operator, asPlainNumber(a), asPlainNumber(b));
  } else if (READ_TEXT.has(operator)) {
    const [x, y] = [spelledNumber(a), spelledNumber(b)];
    if (x !== undefined && y !== undefined) return applyBinary(operator, x, y);
  }
  throw new TickError(`"${operator}" cannot combine ${showValue(a)} and ${showValue(b)}`);
}

function applyBitwise(operator: "&" | "|" | "^", a: number, b: number): number {
  if ((a | 0) === a && (b | 0) === b) return operator === "&" ? a & b : operator === "|" ? a | b : a ^ b;
  if (!Number.isInteger(a) || !Number.isInteger(b)) {
    throw new TickError(`"${operator}" needs whole numbers, not ${a} and ${b}`);
  }
  const [x, y] = [BigInt(a), BigInt(b)];
  return Number(BigInt.asIntN(64, operator === "&" ? x & y : operator === "|" ? x | y : x ^ y));
}

export function compare(operator: string, a: unknown, b: unknown, enums: Enums): boolean {
  if (typeof a === "number" && typeof b === "number") return compareNumbers(operator, a, b);
  return compareMixed(operator, a, b, enums);
}

function compareMixed(operator: string, a: unknown, b: unknown, enums: Enums): boolean {
  // Two texts, or two long integers, compare as their order does with 0.
  if ((typeof a === "string" && typeof b === "string") || (typeof a === "bigint" && typeof b === "bigint"))
    return compareNumbers(operator, a === b ? 0 : a < b ? -1 : 1, 0);
  return compareNumbers(operator, toNumber(a, enums), toNumber(b, enums));
}

function compareNumbers(operator: string, a: number, b: number): boolean {
  switch (operator) {
    case "==":
      return nearlyEqual(a, b);
    case "!=":
      return !nearlyEqual(a, b);
    case "<":
      return a < b;
    case ">":
      return a > b;
    case "<=":
      return a <= b;
    default:
      return a >= b;
  }
}
