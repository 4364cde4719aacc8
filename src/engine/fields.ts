import { JSON_PREFIX, looksLikeJson, parseJson } from "./json-text.js";
import { showValue } from "./values.js";

/** A key that ends in a field or an item: `order.to`, `stops[0]`, `places['dock']` or `places[order.to]`. */
export type FieldKey = { readonly container: string } & (
  | { readonly step: string | number; readonly stepKey?: undefined }
  | { readonly stepKey: string }
);

const NAME = /^[\p{L}_@][\p{L}\p{M}\p{N}_]*$/u;
const LAST_FIELD = /\.([\p{L}_][\p{L}\p{M}\p{N}_]*)$/u;
/** It bounds the depth of a key's fields too. */
const MAX_KEY_LENGTH = 256;
const FIELDS_SHOWN = 20;

/** Splits off the last field or item. Undefined for a key that has none. */
export function splitFieldKey(key: string): FieldKey | undefined {
  if (key.length > MAX_KEY_LENGTH || !(key.includes(".") || key.endsWith("]"))) return undefined;
  const field = LAST_FIELD.exec(key);
  const start = field?.index ?? lastBracket(key);
  const container = key.slice(0, start);
  if (start <= 0 || !isReadable(container)) return undefined;
  if (field) return { container, step: field[1] as string };
  const inner = key.slice(start + 1, -1).trim();
  if (/^-?\d+$/.test(inner)) return { container, step: Number(inner) };
  if (/^'[^']*'$/.test(inner)) return { container, step: inner.slice(1, -1) };
  return isReadable(inner) && inner !== "true" && inner !== "false" ? { container, stepKey: inner } : undefined;
}

function isReadable(key: string): boolean {
  return NAME.test(key) || splitFieldKey(key) !== undefined;
}

/** Where the bracket that closes the key opens, or -1. */
function lastBracket(key: string): number {
  let depth = 0;
  for (let index = key.length - 1; index > 0 && key.endsWith("]"); index--) {
    if (key[index] === "]") depth++;
    if (key[index] === "[" && --depth === 0) return index;
  }
  return -1;
}

/** The key, then each that holds it: `a.b[0]`, `a.b` and `a`. A value under any of them serves. */
export function withContainers(key: string): string[] {
  const container = splitFieldKey(key)?.container;
  return container === undefined ? [key] : [key, ...withContainers(container)];
}

/** The keys that pick the items of a key, as `name` does in `places[name].x`. */
export function indexKeys(key: string): string[] {
  return withContainers(key).flatMap((each) => {
    const stepKey = splitFieldKey(each)?.stepKey;
    return stepKey === undefined ? [] : [stepKey, ...indexKeys(stepKey)];
  });
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** Text that holds a JSON object or list, as an order in a `std_msgs/String` does, is that. Any other value is itself. */
export function asData(value: unknown): unknown {
  if (typeof value !== "string" || !looksLikeJson(value)) return value;
  try {
    return parseJson(value.replace(JSON_PREFIX, ""));
  } catch {
    return value;
  }
}

/** A field of an object, or an item of a list, counted from its end if negative. Undefined if there is none. */
export function fieldOf(container: unknown, step: unknown): unknown {
  if (typeof container !== "object" || container === null || typeof step === "object") return undefined;
  if (!isList(container))
    return Object.hasOwn(container, String(step)) ? Reflect.get(container, String(step)) : undefined;
  const index = step === "" ? Number.NaN : Number(step);
  return container[index < 0 ? container.length + index : index];
}

/** Why `fieldOf` found nothing, with what is there instead. `name` is how the user wrote the container. */
export function describeMissingField(name: string, container: unknown, step: unknown): string {
  const wanted = `${typeof step === "string" ? "field" : "item"} ${showValue(step)}`;
  if (typeof container !== "object" || container === null)
    return `${name} is ${showValue(container)}, which has no ${wanted}`;
  if (isList(container)) return `${name} has no ${wanted}: it is a list of ${container.length}, counted from 0`;
  if (fieldOf(container, step) === null) return `the ${wanted} of ${name} is null, which counts as no value`;
  const fields = Object.keys(container).filter((field) => fieldOf(container, field) !== null);
  const more = fields.length > FIELDS_SHOWN ? ` and ${fields.length - FIELDS_SHOWN} more` : "";
  return `${name} has no ${wanted}: it has ${fields.slice(0, FIELDS_SHOWN).join(", ") || "none"}${more}`;
}
