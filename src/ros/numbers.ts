import type { Primitive } from "./message.js";

export type NumberType = Exclude<Primitive, "bool" | "string" | "wstring">;

/** The typed array that lists each of ROS's numbers. */
export const NUMBER_LISTS = {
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
} as const satisfies Record<NumberType, unknown>;

export function isNumberType(type: unknown): type is NumberType {
  return typeof type === "string" && type in NUMBER_LISTS;
}

export function canHold(type: NumberType, value: number | bigint): boolean {
  if (type === "float64") return true;
  // Rounding is expected of a float32. Turning into infinity is not.
  if (type === "float32") return Number.isFinite(Math.fround(Number(value))) || !Number.isFinite(Number(value));
  const isSigned = type.startsWith("int");
  const limit = 2 ** (NUMBER_LISTS[type].BYTES_PER_ELEMENT * 8 - (isSigned ? 1 : 0));
  return (typeof value === "bigint" || Number.isInteger(value)) && value >= (isSigned ? -limit : 0) && value < limit;
}
