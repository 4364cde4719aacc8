const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const FLAGS = new Map([
  ...["true", "True", "TRUE", "1"].map((text) => [text, true] as const),
  ...["false", "False", "FALSE", "0"].map((text) => [text, false] as const),
]);
const TOLERANCE = 2 ** -23;
const SHOWN_LENGTH = 60;

/** The decimal number that the whole text spells, if it spells one. */
export function numberFromText(text: string): number | undefined {
  const trimmed = text.trim();
  return DECIMAL.test(trimmed) ? Number(trimmed) : undefined;
}

/** The flag that the text spells, in BehaviorTree.CPP's spellings. */
export function flagFromText(text: string): boolean | undefined {
  return FLAGS.get(text.trim());
}

/** Flags and 64-bit integers as plain numbers; anything else as it is. */
export function asPlainNumber(value: unknown): unknown {
  return typeof value === "boolean" || typeof value === "bigint" ? Number(value) : value;
}

/** BehaviorTree.CPP's equality of numbers: within single precision. */
export function nearlyEqual(a: number, b: number): boolean {
  return a === b || Math.abs(a - b) <= TOLERANCE;
}

/** A short form of any value, for a message. */
export function showValue(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > SHOWN_LENGTH ? `${value.slice(0, SHOWN_LENGTH)}...` : value);
  }
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return "a list";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** Whether two values, such as messages, are equal field by field. */
export function isSameData(a: unknown, b: unknown): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => isSameData(item, b[index]));
  }
  const fields = Object.keys(a);
  return (
    fields.length === Object.keys(b).length &&
    fields.every((each) => isSameData(Reflect.get(a, each), Reflect.get(b, each)))
  );
}
