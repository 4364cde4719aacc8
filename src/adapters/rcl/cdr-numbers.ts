import { NUMBER_LISTS, type NumberType } from "../../ros/numbers.js";

/** CDR starts with this many bytes, and aligns each number to its own size from their end. */
export const CDR_HEADER_BYTES = 4;
/** The header's second byte. */
export const LITTLE_ENDIAN = 1;

interface NumberFormat {
  readonly bytes: number;
  read(view: DataView, at: number): number | bigint;
  write(view: DataView, at: number, value: number | bigint): void;
}

export function aligned(offset: number, alignment: number): number {
  return offset + ((CDR_HEADER_BYTES - offset) & (alignment - 1));
}

function format(type: NumberType, read: NumberFormat["read"], write: NumberFormat["write"]): NumberFormat {
  return { bytes: NUMBER_LISTS[type].BYTES_PER_ELEMENT, read, write };
}

const uint8 = format(
  "uint8",
  (view, at) => view.getUint8(at),
  (view, at, value) => view.setUint8(at, Number(value)),
);

/** How each of ROS's numbers is stored. */
export const NUMBERS: Readonly<Record<NumberType, NumberFormat>> = {
  byte: uint8,
  char: uint8,
  uint8,
  int8: format(
    "int8",
    (view, at) => view.getInt8(at),
    (view, at, value) => view.setInt8(at, Number(value)),
  ),
  uint16: format(
    "uint16",
    (view, at) => view.getUint16(at, true),
    (view, at, value) => view.setUint16(at, Number(value), true),
  ),
  int16: format(
    "int16",
    (view, at) => view.getInt16(at, true),
    (view, at, value) => view.setInt16(at, Number(value), true),
  ),
  uint32: format(
    "uint32",
    (view, at) => view.getUint32(at, true),
    (view, at, value) => view.setUint32(at, Number(value), true),
  ),
  int32: format(
    "int32",
    (view, at) => view.getInt32(at, true),
    (view, at, value) => view.setInt32(at, Number(value), true),
  ),
  uint64: format(
    "uint64",
    (view, at) => view.getBigUint64(at, true),
    (view, at, value) => view.setBigUint64(at, BigInt(value), true),
  ),
  int64: format(
    "int64",
    (view, at) => view.getBigInt64(at, true),
    (view, at, value) => view.setBigInt64(at, BigInt(value), true),
  ),
  float32: format(
    "float32",
    (view, at) => view.getFloat32(at, true),
    (view, at, value) => view.setFloat32(at, Number(value), true),
  ),
  float64: format(
    "float64",
    (view, at) => view.getFloat64(at, true),
    (view, at, value) => view.setFloat64(at, Number(value), true),
  ),
};
