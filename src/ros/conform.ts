import type { FieldSchema, Message, MessageSchema, Primitive } from "./message.js";

/** The command cannot leave. Its message is the reason of the `sendFailed` event. */
export class SendError extends Error {}

const TYPED_ARRAYS = {
  byte: Uint8Array,
  char: Uint8Array,
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
} as const;

/** A message as its receiver would see it: every field present, in the form that `Message` describes. */
export function conform(schema: MessageSchema, value: unknown = {}, path = schema.name): Message {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw new SendError(`${path} is a message`);
  const given = value as Message;
  const stray = Object.keys(given).find((name) => !Object.hasOwn(schema.fields, name));
  if (stray !== undefined) {
    throw new SendError(`${path} has no field "${stray}"; it has ${Object.keys(schema.fields).join(", ") || "none"}`);
  }
  return Object.fromEntries(
    Object.entries(schema.fields).map(([name, field]) => [name, conformField(field, given[name], `${path}.${name}`)]),
  );
}

function conformField({ type, array }: FieldSchema, value: unknown, path: string): unknown {
  if (!array) return typeof type === "string" ? conformPrimitive(type, value, path) : conform(type, value, path);
  const given = value ?? new Array(array.length ?? 0);
  if (!Array.isArray(given) && !ArrayBuffer.isView(given)) throw new SendError(`${path} is an array`);
  const items = Array.from(given as ArrayLike<unknown>, (item, i) => conformField({ type }, item, `${path}[${i}]`));
  if (items.length !== (array.length ?? items.length) || items.length > (array.maxLength ?? Infinity)) {
    throw new SendError(`${path} cannot hold ${items.length} items`);
  }
  if (typeof type !== "string" || type === "bool" || type === "string" || type === "wstring") return items;
  return new TYPED_ARRAYS[type](items as never[]);
}

function conformPrimitive(type: Primitive, value: unknown, path: string): unknown {
  const wrong = (): never => {
    throw new SendError(`${path} is a ${type}, and cannot hold ${String(value)}`);
  };
  if (type === "bool") return typeof (value ?? false) === "boolean" ? (value ?? false) : wrong();
  if (type === "string" || type === "wstring") return typeof (value ?? "") === "string" ? (value ?? "") : wrong();
  const number = value ?? 0;
  if (typeof number !== "number" && typeof number !== "bigint") return wrong();
  if (type === "float32" || type === "float64")
    return type === "float32" ? Math.fround(Number(number)) : Number(number);
  if (typeof number === "number" && !Number.isInteger(number)) return wrong();
  const exact = type === "int64" || type === "uint64" ? BigInt(number) : Number(number);
  // A value outside the type's range does not survive being stored in it.
  return new TYPED_ARRAYS[type]([exact] as never[])[0] === exact ? exact : wrong();
}
