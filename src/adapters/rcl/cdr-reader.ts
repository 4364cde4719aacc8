import type { Message } from "../../ros/message.js";
import { CDR_HEADER_BYTES, NUMBERS, type NumberType } from "./cdr-numbers.js";
import type { Definition, Field } from "./definition.js";

/** Decodes CDR that this machine's ROS has just encoded, and so is little-endian. The message shares no memory with it. */
export function readCdr(definition: Definition, bytes: Buffer): Message {
  return new Reader(bytes).message(definition);
}

class Reader {
  readonly #bytes: Buffer;
  readonly #view: DataView;
  #next = CDR_HEADER_BYTES;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  message({ fields }: Definition): Message {
    const message: Record<string, unknown> = {};
    let name: string | undefined;
    for (name in fields) {
      const field = fields[name] as Field;
      message[name] = field.array ? this.#array(field.type, field.array.length) : this.#single(field.type);
    }
    // ROS gives a message without fields one byte.
    if (name === undefined) this.#advance(1, 1);
    return message;
  }

  #array(type: Field["type"], length = this.#count()): unknown {
    const format = typeof type === "string" ? NUMBERS[type as NumberType] : undefined;
    if (!format) return Array.from({ length }, () => this.#single(type));
    const at = this.#advance(length > 0 ? format.bytes : 1, length * format.bytes);
    return new format.List(new Uint8Array(this.#bytes.subarray(at, this.#next)).buffer);
  }

  #single(type: Field["type"]): unknown {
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
    const at = this.#next + ((CDR_HEADER_BYTES - this.#next) & (alignment - 1));
    this.#next = at + size;
    if (this.#next > this.#bytes.length) throw new RangeError("the message is shorter than its definition");
    return at;
  }
}
