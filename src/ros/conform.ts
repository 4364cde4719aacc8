import type { FieldSchema, Message, MessageSchema, Primitive } from "./message.js";
import { canHold, isNumberType, NUMBER_LISTS } from "./numbers.js";

/** The command cannot leave. Its message is the reason of the `sendFailed` event. */
export class SendError extends Error {}

const SHOWN_LENGTH = 40;

/**
 * The one judge of a message to send, for leaves and for every transport. Throws a `SendError`, naming the field, on
 * an unknown field or on a value of the wrong type, range or length.
 */
export function checkMessage(schema: MessageSchema, value: unknown, path = schema.name): void {
  const misfit = misfitOfMessage(schema, value);
  if (misfit) throw new SendError(path + misfit);
}

/** A message as its receiver would see it: every field present, in the form that `Message` describes. It is checked first. */
export function conform(schema: MessageSchema, value: unknown = {}, path = schema.name): Message {
  checkMessage(schema, value, path);
  return fill(schema, value as Message);
}

/** What a field that is left out holds. Undefined stands for a zero, an empty text or a message of defaults. */
export function defaultOf({ type, array, default: declared }: FieldSchema): unknown {
  if (declared === undefined) return array && new Array(array.length ?? 0);
  const parse = (text: string): unknown => {
    if (type === "bool") return /^(true|1)$/i.test(text);
    if (type === "int64" || type === "uint64") return BigInt(text);
    return isNumberType(type) ? Number(text.replace(/inf(inity)?/i, "Infinity")) : text;
  };
  return typeof declared === "string" ? parse(declared) : declared.map(parse);
}

/** Each of these gives the rest of a sentence that begins with the value's path, so a good message builds no text. */
function misfitOfMessage({ fields }: MessageSchema, value: unknown): string | undefined {
  if (typeof value !== "object" || value === null || isList(value)) return cannotHold("a message", value);
  for (const name in value) {
    const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (!field) return ` has no field "${name}"; it has ${Object.keys(fields).join(", ") || "none"}`;
    const given = (value as Message)[name];
    const misfit = field.array ? misfitOfArray(field, given) : misfitOfItem(field, given);
    if (misfit) return `.${name}${misfit}`;
  }
  return undefined;
}

function misfitOfArray(field: FieldSchema, value: unknown): string | undefined {
  if (value === undefined) return undefined;
  if (!isList(value)) return cannotHold("an array", value);
  const { length, maxLength = Infinity } = field.array ?? {};
  if (value.length !== (length ?? value.length) || value.length > maxLength) {
    return ` cannot hold ${value.length} items, only ${length ?? `up to ${maxLength}`}`;
  }
  if (isNumberType(field.type) && value instanceof NUMBER_LISTS[field.type]) return undefined;
  for (let index = 0; index < value.length; index++) {
    const misfit = misfitOfItem(field, value[index]);
    if (misfit) return `[${index}]${misfit}`;
  }
  return undefined;
}

function misfitOfItem({ type, maxStringLength }: FieldSchema, value: unknown): string | undefined {
  if (value === undefined) return undefined;
  if (typeof type !== "string") return misfitOfMessage(type, value);
  if (fits(type, value, maxStringLength)) return undefined;
  return cannotHold(
    `${type.startsWith("i") ? "an" : "a"} ${type}${maxStringLength ? `<=${maxStringLength}` : ""}`,
    value,
  );
}

function fits(type: Primitive, value: unknown, maxStringLength: number | undefined): boolean {
  if (type === "bool") return typeof value === "boolean";
  if (type !== "string" && type !== "wstring") {
    return (typeof value === "number" || typeof value === "bigint") && canHold(type, value);
  }
  // C would end the text at a NUL.
  if (typeof value !== "string" || value.includes("\0")) return false;
  return !maxStringLength || (type === "string" ? Buffer.byteLength(value) : value.length) <= maxStringLength;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

function cannotHold(expected: string, value: unknown): string {
  if (typeof value === "object" && value !== null) {
    return ` is ${expected}, and cannot hold ${isList(value) ? "a list" : "an object"}`;
  }
  const text = String(value);
  const short = text.length > SHOWN_LENGTH ? `${text.slice(0, SHOWN_LENGTH)}...` : text;
  return ` is ${expected}, and cannot hold ${typeof value === "string" ? JSON.stringify(short) : short}`;
}

function fill({ fields }: MessageSchema, given: Message = {}): Message {
  return Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [name, fillField(field, given[name] ?? defaultOf(field))]),
  );
}

function fillField({ type, array }: FieldSchema, value: unknown): unknown {
  if (array) {
    const items = Array.from(value as ArrayLike<unknown>, (item) => fillField({ type }, item));
    return isNumberType(type) ? new NUMBER_LISTS[type](items as never[]) : items;
  }
  if (typeof type !== "string") return fill(type, value as Message | undefined);
  if (!isNumberType(type)) return value ?? (type === "bool" ? false : "");
  const number = (value ?? 0) as number | bigint;
  if (type === "int64" || type === "uint64") return BigInt(number);
  return type === "float32" ? Math.fround(Number(number)) : Number(number);
}
