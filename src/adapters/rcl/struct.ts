import type { Message } from "../../ros/message.js";
import { EndpointError } from "../../ros/transport.js";
import { readCdr } from "./cdr-reader.js";
import { writeCdr } from "./cdr-writer.js";
import type { Definition } from "./definition.js";
import type { Addon, TypeName } from "./rclnodejs.js";

/** More than C needs for a string or a sequence, which are a pointer and two sizes. */
const POINTING_FIELD_BYTES = 64;
/** Room for fields that the compiled type has and its file no longer does, until the constructor notices. */
const SPARE_BYTES = 4096;

export function splitType(type: string): TypeName {
  return type.split("/") as unknown as TypeName;
}

/**
 * One message in its C layout, which is what rcl sends and fills. The type's own compiled code converts it to and
 * from CDR, so that no JavaScript depends on the layout. Each use frees what the last one left in it.
 */
export class Struct<Shape = Message> {
  readonly memory: Buffer;
  readonly #addon: Addon;
  readonly #definition: Definition;
  readonly #type: TypeName;

  /** The type's library must be known to load, as it is once an endpoint has been created: the addon does not check. */
  constructor(addon: Addon, definition: Definition) {
    this.#addon = addon;
    this.#definition = definition;
    this.#type = splitType(definition.name);
    this.memory = Buffer.alloc(sizeAtMost(definition) + SPARE_BYTES);
    try {
      this.pack({});
      this.unpack();
    } catch {
      throw new EndpointError(
        `${definition.name} differs from its compiled form. Run: colcon build --packages-select ${this.#type[0]}`,
      );
    }
  }

  /** Returns `memory`, holding the message. Throws if the message does not fit the type. */
  pack(message: Message): Buffer {
    this.#addon.deserialize(...this.#type, writeCdr(this.#definition, message), this.memory);
    return this.memory;
  }

  unpack(memory = this.memory): Shape {
    return readCdr(this.#definition, this.#addon.serialize(...this.#type, memory)) as Shape;
  }
}

function sizeAtMost({ fields }: Definition): number {
  let size = 8;
  for (const { type, array } of Object.values(fields)) {
    const itemSize = typeof type !== "string" ? sizeAtMost(type) : type.endsWith("string") ? POINTING_FIELD_BYTES : 8;
    size += array && array.length === undefined ? POINTING_FIELD_BYTES : itemSize * (array?.length ?? 1);
  }
  return size;
}
