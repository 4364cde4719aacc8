import type { Message } from "../ros/message.js";
import { summarise } from "./summarise.js";

/** The fields of `rcl_interfaces/ParameterValue`, each at the index that is its type's code. */
const FIELDS = [
  "",
  "bool_value",
  "integer_value",
  "double_value",
  "string_value",
  "byte_array_value",
  "bool_array_value",
  "integer_array_value",
  "double_array_value",
  "string_array_value",
] as const;

const INT64_LIMIT = 2n ** 63n;

/** Any value as a `rcl_interfaces/ParameterValue`. One that no parameter can hold is shown as JSON text. */
export function toParameterValue(value: unknown): Message & { readonly type: number } {
  if (value === undefined || value === null) return { type: 0 };
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  const items = isList ? Array.from(value as ArrayLike<unknown>) : [value];
  const kind = kindOf(items);
  if (kind === undefined) return toParameterValue(JSON.stringify(summarise(value)));
  const field = isList ? (`${kind}_array_value` as const) : (`${kind}_value` as const);
  return { type: FIELDS.indexOf(field), [field]: isList ? items : value };
}

/** Null for a value that is not set. An integer is a number, unless that would lose digits. */
export function fromParameterValue(message: Message): unknown {
  const plain = (item: unknown): unknown =>
    typeof item === "bigint" && Number.isSafeInteger(Number(item)) ? Number(item) : item;
  const value = message[FIELDS[Number(message.type)] ?? ""] ?? null;
  return typeof value === "object" && value !== null ? Array.from(value as ArrayLike<unknown>, plain) : plain(value);
}

function kindOf(items: readonly unknown[]): "string" | "bool" | "integer" | "double" | undefined {
  const isInteger = (item: unknown): boolean =>
    typeof item === "bigint" ? item >= -INT64_LIMIT && item < INT64_LIMIT : Number.isSafeInteger(item);
  if (items.every((item) => typeof item === "string" && !item.includes("\0"))) return "string";
  if (items.every((item) => typeof item === "boolean")) return "bool";
  if (items.every(isInteger)) return "integer";
  return items.every((item) => typeof item === "number") ? "double" : undefined;
}
