import type { FieldSchema, Message, MessageSchema } from "../../ros/message.js";
import { isNumberType, NUMBER_LISTS, type NumberType } from "../../ros/numbers.js";
import { aligned, CDR_HEADER_BYTES, NUMBERS } from "./cdr-numbers.js";

/** Decodes little-endian CDR. The message shares no memory with it. */
export function readCdr(schema: MessageSchema, bytes: Buffer): Message {
  return new Reader(bytes).message(schema);
}

class Reader {
  readonly #bytes: Buffer;
  readonly #view: DataView;
  #next = CDR_HEADER_BYTES;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  message({ fields }: MessageSchema): Message {
    const message: Record<string, unknown> = {};
    let name: string | undefined;
    for (name in fields) {
      const field = fields[name] as FieldSchema;
      message[name] = field.array ? this.#array(field.type, field.array.length) : this.#single(field.type);
    }
    // ROS gives a message without fields one byte.
    if (name === undefined) this.#advance(1, 1);
    return message;
  }

  #array(type: FieldSchema["type"], length = this.#count()): unknown {
    if (!isNumberType(type)) return Array.from({ length }, () => this.#single(type));
    const { bytes } = NUMBERS[type];
    const at = this.#advance(length > 0 ? bytes : 1, length * bytes);
    return new NUMBER_LISTS[type](new Uint8Array(this.#bytes.subarray(at, this.#next)).buffer as never);
  }

  #single(type: FieldSchema["type"]): unknown {
    if (typeof type !== "string") return this.message(type);
    if (type === "bool") return this.#number("uint8") !== 0;
    if (type === "wstring")
      return Array.from({ length: this.#count() }, () => String.fromCharCode(this.#count())).join("");
    if (type !== "string") return this.#number(type);
    const at = this.#advance(1, this.#count());
    return this.#bytes.toString("utf8", at, this.#next - 1);
  }

  #count(): number {
    return Number(this.#number("uint32"));
  }

  #number(type: NumberType): number | bigint {
    const { bytes, read } = NUMBERS[type];
    return read(this.#view, this.#advance(bytes, bytes));
  }

  /** Returns the offset of the next `size` bytes. */
  #advance(alignment: number, size: number): number {
    const at = aligned(this.#next, alignment);
    this.#next = at + size;
    if (this.#next > this.#bytes.length) throw new RangeError("the message is shorter than its definition");
    return at;
  }
}
