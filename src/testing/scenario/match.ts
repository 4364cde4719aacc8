import { asPlainNumber } from "../../engine/values.js";
import { toJsonValue } from "../../runtime/json-codec.js";

export type Table = Readonly<Record<string, unknown>>;

const TOLERANCE = 1e-6;
const SHOWN_LENGTH = 400;

/** A list must match item for item. A map names only the fields that matter, and `{ min, max }` bounds a number. */
export function matches(expected: unknown, actual: unknown): boolean {
  if (typeof expected === "bigint") return String(expected) === String(actual);
  const [wanted, got] = [asPlainNumber(expected), asPlainNumber(actual)];
  if (typeof wanted === "number" && typeof got === "number") {
    return Object.is(wanted, got) || Math.abs(wanted - got) <= TOLERANCE;
  }
  if (!isContainer(wanted)) return wanted === (got ?? null);
  if (typeof got === "number") {
    const { min = -Infinity, max = Infinity, ...others } = wanted as Record<string, number>;
    return Object.keys(others).length === 0 && Object.keys(wanted).length > 0 && got >= min && got <= max;
  }
  if (!isContainer(got) || (Array.isArray(wanted) && wanted.length !== got.length)) return false;
  return Object.entries(wanted).every(([key, value]) => matches(value, got[key]));
}

/** Leaves out the fields that were not asked about, which in a path can be thousands. */
export function focus(expected: unknown, actual: unknown): unknown {
  if (!isContainer(expected) || !isContainer(actual)) return actual;
  if (Array.isArray(actual)) return actual.map((item, index) => focus(expected[index] ?? expected[0], item));
  const keys = Object.keys(expected);
  if (!keys.every((key) => key in actual)) return actual;
  return Object.fromEntries(keys.map((key) => [key, focus(expected[key], actual[key])]));
}

function isContainer(value: unknown): value is Table {
  return typeof value === "object" && value !== null;
}

export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, each) => toJsonValue(each));
}

export function show(value: unknown, maxLength = SHOWN_LENGTH): string {
  const text = toJson(value) ?? "nothing";
  return text.length > maxLength ? `${text.slice(0, maxLength)}...` : text;
}
