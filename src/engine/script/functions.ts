import { asData, isList } from "../fields.js";
import { TickError } from "../tick-error.js";
import { asPlainNumber, showValue } from "../values.js";
import { type Enums, toNumber } from "./operators.js";

export interface ScriptFunction {
  readonly minArguments: number;
  readonly maxArguments: number;
  apply(values: readonly unknown[], enums: Enums): unknown;
}

export type ScriptFunctions = ReadonlyMap<string, ScriptFunction>;

function ofOne(apply: (value: number) => number): ScriptFunction {
  return { minArguments: 1, maxArguments: 1, apply: ([value], enums) => apply(toNumber(value, enums)) };
}

/** Takes several numbers, or lists of them. */
function ofMany(name: string, combine: (a: number, b: number) => number, start: number): ScriptFunction {
  return {
    minArguments: 1,
    maxArguments: Infinity,
    apply(values, enums) {
      const items = values.map(asData).flatMap((value) => (isList(value) ? Array.from(value) : [value]));
      if (items.length === 0) throw new TickError(`${name} was given an empty list. Test its len first`);
      return items.reduce<number>((result, item) => combine(result, toNumber(asPlainNumber(item), enums)), start);
    },
  };
}

/** As C++'s `fmin` and `fmax`. One beam of a laser scan that has no reading must not hide the others. */
function skippingNaN(combine: (a: number, b: number) => number): (a: number, b: number) => number {
  return (a, b) => (Number.isNaN(a) ? b : Number.isNaN(b) ? a : combine(a, b));
}

function squareRoot(value: number): number {
  if (value < 0) throw new TickError(`sqrt needs a number from 0 up, not ${value}`);
  return Math.sqrt(value);
}

function lengthOf(given: unknown): number {
  const value = asData(given);
  if (typeof value === "string") return [...value].length;
  if (typeof value === "object" && value !== null) return isList(value) ? value.length : Object.keys(value).length;
  throw new TickError(`len needs a list, an object or text, not ${showValue(value)}`);
}

export const SCRIPT_FUNCTIONS: ScriptFunctions = new Map([
  ["abs", ofOne(Math.abs)],
  ["min", ofMany("min", skippingNaN(Math.min), Number.NaN)],
  ["max", ofMany("max", skippingNaN(Math.max), Number.NaN)],
  // Halves go away from zero, as in C++.
  ["round", ofOne((value) => Math.sign(value) * Math.round(Math.abs(value)) + 0)],
  ["floor", ofOne(Math.floor)],
  ["sqrt", ofOne(squareRoot)],
  ["hypot", ofMany("hypot", Math.hypot, 0)],
  ["len", { minArguments: 1, maxArguments: 1, apply: ([value]) => lengthOf(value) }],
]);
