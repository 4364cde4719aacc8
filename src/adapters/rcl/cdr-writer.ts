import { checkMessage, defaultOf } from "../../ros/conform.js";
import type { FieldSchema, Message, MessageSchema } from "../../ros/message.js";
import { isNumberType, NUMBER_LISTS, type NumberType } from "../../ros/numbers.js";
import { aligned, CDR_HEADER_BYTES, LITTLE_ENDIAN, NUMBERS } from "./cdr-numbers.js";

/** Encodes a message as little-endian CDR, with defaults for the fields that it leaves out. Throws as `checkMessage`. */
export function writeCdr(schema: MessageSchema, message: Message): Buffer {
  checkMessage(schema, message);
  const writer = new Writer();
  writer.message(schema, message);
  return writer.written();
}

// The usual library, @foxglove/rosmsg2-serialization, would cut non-ASCII text short.
class Writer {
  #bytes = Buffer.allocUnsafe(512).fill(0);
  #view = new DataView(this.#bytes.buffer, this.#bytes.byteOffset, this.#bytes.length);
  #end = CDR_HEADER_BYTES;

  written(): Buffer {
    this.#bytes[1] = LITTLE_ENDIAN;
    return this.#bytes.subarray(0, this.#end);
  }

  message({ fields }: MessageSchema, value: Message = {}): void {
    let name: string | undefined;
    for (name in fields) {
      const field = fields[name] as FieldSchema;
      const given = value[name] ?? defaultOf(field);
      if (field.array) this.#array(field, given as ArrayLike<unknown>);
      else this.#single(field.type, given);
    }
    // ROS gives a message without fields one byte.
    if (name === undefined) this.#reserve(1, 1);
  }

  #array({ type, array }: FieldSchema, items: ArrayLike<unknown>): void {
    if (array?.length === undefined) this.#number("uint32", items.length);
    if (isNumberType(type) && items instanceof NUMBER_LISTS[type] && items.length > 0) {
      const at = this.#reserve(items.BYTES_PER_ELEMENT, items.byteLength);
      this.#bytes.set(new Uint8Array(items.buffer, items.byteOffset, items.byteLength), at);
    } else {
      for (let index = 0; index < items.length; index++) this.#single(type, items[index]);
    }
  }

  #single(type: FieldSchema["type"], value: unknown): void {
    if (typeof type !== "string") this.message(type, value as Message | undefined);
    else if (type === "string") this.#string(value as string | undefined);
    else if (type === "wstring") this.#wideString(value as string | undefined);
    else if (type === "bool") this.#number("uint8", value ? 1 : 0);
    else this.#number(type, value as number | bigint | undefined);
  }

  #string(text = ""): void {
    const size = Buffer.byteLength(text) + 1;
    this.#number("uint32", size);
    const at = this.#reserve(1, size);
    this.#bytes.write(text, at);
  }

  #wideString(text = ""): void {
    this.#number("uint32", text.length);
    for (let index = 0; index < text.length; index++) this.#number("uint32", text.charCodeAt(index));
  }

  #number(type: NumberType, value: number | bigint = 0): void {
    const { bytes, write } = NUMBERS[type];
    const at = this.#reserve(bytes, bytes);
    write(this.#view, at, value);
  }

  /** Returns the offset of `size` zeroed bytes. It can replace the buffer. */
  #reserve(alignment: number, size: number): number {
    const at = aligned(this.#end, alignment);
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
