import type { FieldSchema, Message, MessageSchema } from "../../ros/message.js";
import { EndpointError } from "../../ros/transport.js";
import { LITTLE_ENDIAN } from "./cdr-numbers.js";
import { readCdr } from "./cdr-reader.js";
import { writeCdr } from "./cdr-writer.js";
import type { Addon, TypeName } from "./rclnodejs.js";

/** More than C needs for a string or a sequence, which are a pointer and two sizes. */
const POINTING_FIELD_BYTES = 64;
/** Room for fields that the compiled type has and its file no longer does, until the constructor notices. */
const SPARE_BYTES = 4096;
/** A pointer, a size and a capacity. */
const STRING_BYTES = 24;

export function splitType(type: string): TypeName {
  return type.split("/") as unknown as TypeName;
}

/**
 * One message in its C layout, which is what rcl sends and fills. The type's own compiled code converts it to and
 * from CDR, so that no JavaScript depends on the layout. Each use frees what the last one left in it.
 */
export class Struct<Shape = Message> {
  readonly schema: MessageSchema;
  readonly memory: Buffer;
  readonly #addon: Addon;
  readonly #type: TypeName;
  readonly #words: BigUint64Array;
  /** Where the sequences of numbers and of strings are, in words. */
  readonly #sequences: { readonly at: number; readonly ofStrings: boolean }[] = [];

  /** The type's library must be known to load, as it is once an endpoint has been created: the addon does not check. */
  constructor(addon: Addon, schema: MessageSchema) {
    this.schema = schema;
    this.#addon = addon;
    this.#type = splitType(schema.name);
    this.memory = Buffer.alloc(sizeAtMost(schema) + SPARE_BYTES);
    this.#words = new BigUint64Array(this.memory.buffer);
    try {
      this.#findSequences();
      this.pack({});
      this.unpack();
    } catch {
      throw new EndpointError(
        `${schema.name} differs from its compiled form. Run: colcon build --packages-select ${this.#type[0]}`,
      );
    }
  }

  /**
   * Returns `memory`, for rcl to fill. Cyclone DDS overwrites a sequence of numbers or strings without freeing it, so
   * those are freed here.
   */
  emptied(): Buffer {
    const addon = this.#addon;
    const words = this.#words;
    for (const { at, ofStrings } of this.#sequences) {
      if (!words[at]) continue;
      const strings = ofStrings ? Number(words[at + 2]) : 0;
      for (let index = 0; index < strings; index++)
        addon.freeMemeoryAtOffset(words[at].toString(16), index * STRING_BYTES);
      addon.freeMemeoryAtOffset(addon.ref.hexAddress(this.memory, 0), at * words.BYTES_PER_ELEMENT);
      words.fill(0n, at, at + 3);
    }
    return this.memory;
  }

  /** Returns `memory`, holding the message. Throws if the message does not fit the type. */
  pack(message: Message): Buffer {
    return this.load(writeCdr(this.schema, message));
  }

  /** Returns `memory`, holding the message that this CDR encodes. */
  load(cdr: Buffer): Buffer {
    this.#addon.deserialize(...this.#type, cdr, this.emptied());
    return this.memory;
  }

  toCdr(memory = this.memory): Buffer {
    return this.#addon.serialize(...this.#type, memory);
  }

  unpack(memory = this.memory): Shape {
    return readCdr(this.schema, this.toCdr(memory)) as Shape;
  }

  /** Takes a reader's next message without decoding it, as little-endian CDR whichever machine sent it. */
  takeCdr(reader: Parameters<Addon["rclTakeRaw"]>[0]): Buffer | undefined {
    const cdr = this.#addon.rclTakeRaw(reader);
    return cdr === undefined || cdr[1] === LITTLE_ENDIAN ? cdr : this.toCdr(this.load(cdr));
  }

  /** A sequence shows as three words that are zero while it is empty, and a pointer and two ones when it has one item. */
  #findSequences(): void {
    const words = this.#words;
    this.pack(withSequences(this.schema, () => false));
    const empty = words.slice();
    for (const ofStrings of [false, true]) {
      this.pack(withSequences(this.schema, (type) => type.endsWith("string") === ofStrings));
      for (let at = 0; at < words.length - 2; at++) {
        const wasEmpty = !empty[at] && !empty[at + 1] && !empty[at + 2];
        if (wasEmpty && words[at] && words[at + 1] === 1n && words[at + 2] === 1n)
          this.#sequences.push({ at, ofStrings });
      }
    }
  }
}

/** A message of defaults, whose chosen sequences of primitives have one item, and whose other sequences have none. */
function withSequences({ fields }: MessageSchema, isChosen: (type: string) => boolean): Message {
  const valueOfField = ({ type, array }: FieldSchema): unknown => {
    if (array && array.length === undefined) return typeof type === "string" && isChosen(type) ? [undefined] : [];
    if (typeof type === "string") return undefined;
    const nested = withSequences(type, isChosen);
    return array ? new Array(array.length).fill(nested) : nested;
  };
  return Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, valueOfField(field)]));
}

function sizeAtMost({ fields }: MessageSchema): number {
  let size = 8;
  for (const { type, array } of Object.values(fields)) {
    const itemSize = typeof type !== "string" ? sizeAtMost(type) : type.endsWith("string") ? POINTING_FIELD_BYTES : 8;
    size += array && array.length === undefined ? POINTING_FIELD_BYTES : itemSize * (array?.length ?? 1);
  }
  return size;
}
