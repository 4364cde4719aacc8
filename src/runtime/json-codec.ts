import { Unread, unwatched } from "./lazy-fields.js";

/**
 * One value as JSON can hold it. JSON has no 64-bit integers, NaN, infinities or minus zero, and a bare text could not
 * be told from a real one, so each becomes a tagged object. Containers are left to the caller.
 */
export function toJsonValue(value: unknown): unknown {
  if (typeof value === "bigint") return { $bigint: String(value) };
  if (Object.is(value, -0)) return { $number: "-0" };
  if (typeof value === "number" && !Number.isFinite(value)) return { $number: String(value) };
  return value;
}

const TYPED_ARRAYS = new Map(
  [
    ...[Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array],
    ...[BigInt64Array, BigUint64Array, Float32Array, Float64Array],
  ].map((type) => [`$${type.name}`, type as new (buffer: ArrayBuffer) => ArrayBufferView]),
);

/**
 * A whole message as JSON can hold it, so that `fromJson` gives it back exactly. A typed array is tagged with its type
 * and holds its bytes in base64. A real key that starts with `$` gets a second one. `view` gives an object's fields.
 */
export function toJson(value: unknown, view?: (value: object) => object): unknown {
  if (typeof value !== "object" || value === null) return toJsonValue(value);
  if (Array.isArray(value)) return isPlainJson(value) ? value : value.map((item) => toJson(item, view));
  if (ArrayBuffer.isView(value)) {
    const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    return { [`$${(value as Uint8Array)[Symbol.toStringTag]}`]: bytes.toString("base64") };
  }
  if (value instanceof Unread) return { $unread: value.id };
  const fields = (view ? view(value) : value) as Record<string, unknown>;
  const json: Record<string, unknown> = {};
  for (const key of Object.keys(fields)) {
    if (fields[key] === undefined) continue;
    const field = toJson(fields[key], view);
    if (key === "__proto__") Object.defineProperty(json, key, { value: field, enumerable: true });
    else json[key.startsWith("$") ? `$${key}` : key] = field;
  }
  return json;
}

/** Whether a value needs no tag, and so no copy. Most of what is recorded is lists of poses, which need none. */
function isPlainJson(value: unknown): boolean {
  if (typeof value === "number") return Number.isFinite(value) && !Object.is(value, -0);
  if (typeof value !== "object" || value === null) return value !== undefined && typeof value !== "bigint";
  if (Array.isArray(value)) return value.every(isPlainJson);
  if (Object.getPrototypeOf(value) !== Object.prototype || unwatched(value) !== value) return false;
  for (const key in value) if (key[0] === "$" || !isPlainJson((value as Record<string, unknown>)[key])) return false;
  return true;
}

/** The inverse of `toJson`. Throws on a tag that it does not know. */
export function fromJson(json: unknown): unknown {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map(fromJson);
  const fields = Object.entries(json);
  const [first] = fields;
  if (first?.[0].startsWith("$") && !first[0].startsWith("$$")) return untag(first[0], String(first[1]));
  return Object.fromEntries(fields.map(([key, field]) => [key.startsWith("$") ? key.slice(1) : key, fromJson(field)]));
}

function untag(tag: string, text: string): unknown {
  if (tag === "$bigint") return BigInt(text);
  if (tag === "$unread") return new Unread(Number(text));
  if (tag === "$number") return Number(text);
  const TypedArray = TYPED_ARRAYS.get(tag);
  if (TypedArray === undefined) throw new Error(`unknown tag ${tag}`);
  // The copy has a buffer to itself, where a small Buffer is an unaligned slice of a shared one.
  return new TypedArray(new Uint8Array(Buffer.from(text, "base64")).buffer);
}
