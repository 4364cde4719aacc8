import { inspect } from "node:util";
import type { Message, Primitive } from "../../ros/message.js";
import { CDR_HEADER_BYTES, NUMBERS, type NumberType } from "./cdr-numbers.js";
import type { Definition, Field } from "./definition.js";

/** A value that its field cannot hold. Its path is put together on the way out, so a good message pays nothing. */
class Misfit extends Error {
  path = "";
}

/**
 * Encodes a message as little-endian CDR, with defaults for the fields that it leaves out.
 * Throws, naming the field, on an unknown field or on a value of the wrong type, range or length.
 */
export function writeCdr(definition: Definition, message: Message): Buffer {
  const writer = new Writer();
  try {
    writer.message(definition, message);
  } catch (error) {
    throw error instanceof Misfit ? new Error(`${definition.name}${error.path} ${error.message}`) : error;
  }
  return writer.written();
}

// The usual library, @foxglove/rosmsg2-serialization, would cut non-ASCII text short, and turn a wrong value into a default.
class Writer {
  #bytes = Buffer.alloc(512);
  #view = new DataView(this.#bytes.buffer);
  #end = CDR_HEADER_BYTES;

  written(): Buffer {
    this.#bytes[1] = 1; // The header's mark for little-endian.
    return this.#bytes.subarray(0, this.#end);
  }

  message({ fields }: Definition, value: unknown = {}): void {
    if (typeof value !== "object" || value === null || isList(value)) throw misfit("a message", value);
    for (const name in value) {
      if (Object.hasOwn(fields, name)) continue;
      throw new Misfit(`has no field "${name}"; it has ${Object.keys(fields).join(", ") || "none"}`);
    }
    let name: string | undefined;
    try {
      for (name in fields) {
        const field = fields[name] as Field;
        const given = (value as Message)[name];
        if (field.array) this.#array(field, given === undefined ? field.default : given);
        else this.#single(field, given === undefined ? field.default : given);
      }
    } catch (error) {
      throw within(`.${name}`, error);
    }
    // ROS gives a message without fields one byte.
    if (name === undefined) this.#reserve(1, 1);
  }

  #array(field: Field, value: unknown = new Array(field.array?.length ?? 0)): void {
    if (!isList(value)) throw misfit("an array", value);
    const { length, maxLength = Infinity } = field.array ?? {};
    if (value.length !== (length ?? value.length) || value.length > maxLength) {
      throw new Misfit(`holds ${length ?? `at most ${maxLength}`} items, not ${value.length}`);
    }
    if (length === undefined) this.#number("uint32", value.length);
    const List = typeof field.type === "string" ? NUMBERS[field.type as NumberType]?.List : undefined;
    if (List && value instanceof List && value.length > 0) {
      const at = this.#reserve(List.BYTES_PER_ELEMENT, value.byteLength);
      this.#bytes.set(new Uint8Array(value.buffer, value.byteOffset, value.byteLength), at);
      return;
    }
    let index = 0;
    try {
      for (; index < value.length; index++) this.#single(field, value[index]);
    } catch (error) {
      throw within(`[${index}]`, error);
    }
  }

  #single({ type, maxStringLength = Infinity }: Field, value: unknown): void {
    if (typeof type !== "string") this.message(type, value);
    else if (type === "string" || type === "wstring") this.#string(type, maxStringLength, value);
    else if (type !== "bool") this.#number(type, value);
    else if (value === undefined || typeof value === "boolean") this.#number("uint8", value ? 1 : 0);
    else throw misfit("of type bool", value);
  }

  #string(type: Primitive, maxLength: number, value: unknown = ""): void {
    // C would end the text at a NUL.
    if (typeof value !== "string" || value.includes("\0")) throw misfit(`of type ${type}`, value);
    const length = type === "string" ? Buffer.byteLength(value) : value.length;
    if (length > maxLength) throw misfit(`of type ${type}<=${maxLength}`, value);
    if (type === "string") {
      this.#number("uint32", length + 1);
      const at = this.#reserve(1, length + 1);
      this.#bytes.write(value, at);
    } else {
      this.#number("uint32", length);
      for (let index = 0; index < length; index++) this.#number("uint32", value.charCodeAt(index));
    }
  }

  #number(type: NumberType, value: unknown = 0): void {
    const { bytes, holds, write } = NUMBERS[type];
    if ((typeof value !== "number" && typeof value !== "bigint") || !holds(value))
      throw misfit(`of type ${type}`, value);
    const at = this.#reserve(bytes, bytes);
    write(this.#view, at, value);
  }

  /** Returns the offset of `size` zeroed bytes. It can replace the buffer. */
  #reserve(alignment: number, size: number): number {
    const at = this.#end + ((CDR_HEADER_BYTES - this.#end) & (alignment - 1));
    this.#end = at + size;
    if (this.#end > this.#bytes.length) {
      const larger = Buffer.alloc(this.#end * 2);
      larger.set(this.#bytes);
      this.#bytes = larger;
      this.#view = new DataView(larger.buffer);
    }
    return at;
  }
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

function misfit(expected: string, value: unknown): Misfit {
  const shown = inspect(value, { depth: 0, maxArrayLength: 3, maxStringLength: 40, breakLength: Infinity });
  return new Misfit(`is ${expected}, and cannot hold ${shown}`);
}

function within(step: string, error: unknown): unknown {
  if (error instanceof Misfit) error.path = step + error.path;
  return error;
}
