import type { Entry } from "./blackboard.js";
import { missingField } from "./field-entry.js";
import { convertValue, isLeftBlank, type Port } from "./ports.js";
import type { Enums } from "./script/operators.js";
import { PortError } from "./tick-error.js";

/** Where one port of one node leads: to an entry, to literal text, or nowhere. */
export interface Binding {
  readonly name: string;
  readonly port: Port;
  /** The attribute as written, or else the port's default. */
  readonly text: string | undefined;
  /** The key, if the text is a reference. */
  readonly key: string | undefined;
  readonly entry: Entry | undefined;
}

/** Reads one port. A value is converted once, and again only after its entry has been written. */
export class PortReader<T = unknown> {
  readonly binding: Binding;
  readonly #entry: Entry | undefined;
  readonly #enums: Enums;
  #raw: unknown;
  #writes = 0;
  #value: T | undefined;
  #problem: string | undefined;

  constructor(binding: Binding, enums: Enums) {
    this.binding = binding;
    this.#enums = enums;
    this.#entry = binding.entry;
    this.#convert(binding.entry ? undefined : binding.text);
  }

  /** The converted literal or default. Undefined for a reference. */
  get literal(): T | undefined {
    return this.#entry ? undefined : this.#value;
  }

  /** The value, which is undefined for an optional port that has none. Throws a PortError otherwise. */
  read(): T {
    const value = this.tryRead();
    if (this.#problem !== undefined) throw new PortError(this.#problem);
    return value as T;
  }

  /** The value, or undefined where `read` would throw. */
  tryRead(): T | undefined {
    const entry = this.#entry;
    // The count alone is not enough: it starts again when a key is unset.
    if (entry !== undefined && (entry.writes !== this.#writes || !Object.is(entry.value, this.#raw))) {
      this.#convert(entry.value);
      this.#writes = entry.writes;
    }
    return this.#value;
  }

  #convert(raw: unknown): void {
    const { name, port, key } = this.binding;
    const converted = raw === undefined ? this.#withoutValue() : this.#fromValue(raw);
    this.#raw = raw;
    if ("value" in converted) {
      this.#value = converted.value as T;
      this.#problem = undefined;
      return;
    }
    this.#value = undefined;
    const source = key === undefined ? "" : ` reads {${key}}`;
    const fix = raw === undefined ? "" : `. Give it a value of type ${port.typeName}`;
    this.#problem = `port "${name}"${source}: ${converted.problem}${fix}.`;
  }

  #fromValue(raw: unknown): { value: unknown } | { problem: string } {
    const { port } = this.binding;
    const spelling = port.readsText ? this.#entry?.spelling : undefined;
    const asWritten = spelling === undefined ? undefined : convertValue(port, spelling);
    if (asWritten !== undefined && "value" in asWritten) return asWritten;
    // A SubTree hands its blank ports on through a key.
    const absent = typeof raw === "string" && isLeftBlank(port, raw) ? this.#withoutValue() : undefined;
    return absent !== undefined && "value" in absent ? absent : convertValue(port, raw, this.#enums);
  }

  #withoutValue(): { value: unknown } | { problem: string } {
    const { name, port, key } = this.binding;
    if (key === undefined) {
      const absent = port.required ? undefined : port.schema.safeParse(undefined);
      return absent?.success ? { value: absent.data } : { problem: `it is missing. Add ${name}="..." to the node` };
    }
    // A default does not stand in for an unwritten key: a misspelt key would drive the robot with it.
    const empty = port.required ? undefined : port.schema.safeParse(undefined);
    return empty?.success && empty.data === undefined
      ? { value: undefined }
      : { problem: missingField(this.#entry) ?? `it has no value. Write "${key}" before this node runs` };
  }
}

/** Writes one port. Nothing is written if the attribute is absent or is not a reference. */
export class PortWriter<T = unknown> {
  readonly #entry: Entry | undefined;
  readonly #isReal: true | undefined;

  constructor({ entry, port }: Binding) {
    this.#entry = entry;
    this.#isReal = port.base === "number" || undefined;
  }

  write(value: T): void {
    this.#entry?.write(value, this.#isReal);
  }
}
