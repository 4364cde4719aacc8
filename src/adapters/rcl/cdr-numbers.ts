import type { Primitive } from "../../ros/message.js";

/** CDR starts with this many bytes, and aligns each number to its own size from their end. */
export const CDR_HEADER_BYTES = 4;

export type NumberType = Exclude<Primitive, "bool" | "string" | "wstring">;

type Numeric = number | bigint;

interface NumberFormat {
  readonly bytes: number;
  readonly List: {
    new (buffer: ArrayBuffer): ArrayBufferView & ArrayLike<Numeric>;
    readonly BYTES_PER_ELEMENT: number;
  };
  holds(value: Numeric): boolean;
  read(view: DataView, at: number): Numeric;
  write(view: DataView, at: number, value: Numeric): void;
}

function integer(
  List: NumberFormat["List"],
  signed: boolean,
  access: Pick<NumberFormat, "read" | "write">,
): NumberFormat {
  const bytes = List.BYTES_PER_ELEMENT;
  const limit = 2 ** (bytes * 8 - (signed ? 1 : 0));
  const lowest = signed ? -limit : 0;
  const holds = (value: Numeric): boolean =>
    (typeof value === "bigint" || Number.isInteger(value)) && value >= lowest && value < limit;
  return { bytes, List, holds, ...access };
}

const uint8 = integer(Uint8Array, false, {
  read: (view, at) => view.getUint8(at),
  write: (view, at, value) => view.setUint8(at, Number(value)),
});

/** How each of ROS's numbers is checked, stored and listed. */
export const NUMBERS: Readonly<Record<NumberType, NumberFormat>> = {
  byte: uint8,
  char: uint8,
  uint8,
  int8: integer(Int8Array, true, {
    read: (view, at) => view.getInt8(at),
    write: (view, at, value) => view.setInt8(at, Number(value)),
  }),
  uint16: integer(Uint16Array, false, {
    read: (view, at) => view.getUint16(at, true),
    write: (view, at, value) => view.setUint16(at, Number(value), true),
  }),
  int16: integer(Int16Array, true, {
    read: (view, at) => view.getInt16(at, true),
    write: (view, at, value) => view.setInt16(at, Number(value), true),
  }),
  uint32: integer(Uint32Array, false, {
    read: (view, at) => view.getUint32(at, true),
    write: (view, at, value) => view.setUint32(at, Number(value), true),
  }),
  int32: integer(Int32Array, true, {
    read: (view, at) => view.getInt32(at, true),
    write: (view, at, value) => view.setInt32(at, Number(value), true),
  }),
  uint64: integer(BigUint64Array, false, {
    read: (view, at) => view.getBigUint64(at, true),
    write: (view, at, value) => view.setBigUint64(at, BigInt(value), true),
  }),
  int64: integer(BigInt64Array, true, {
    read: (view, at) => view.getBigInt64(at, true),
    write: (view, at, value) => view.setBigInt64(at, BigInt(value), true),
  }),
  float32: {
    bytes: 4,
    List: Float32Array,
    // Rounding is expected of a float32. Turning into infinity is not.
    holds: (value) => Number.isFinite(Math.fround(Number(value))) || !Number.isFinite(Number(value)),
    read: (view, at) => view.getFloat32(at, true),
    write: (view, at, value) => view.setFloat32(at, Number(value), true),
  },
  float64: {
    bytes: 8,
    List: Float64Array,
    holds: () => true,
    read: (view, at) => view.getFloat64(at, true),
    write: (view, at, value) => view.setFloat64(at, Number(value), true),
  },
};
