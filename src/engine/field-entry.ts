import type { Blackboard, Entry } from "./blackboard.js";
import { asData, describeMissingField, type FieldKey, fieldOf } from "./fields.js";

/**
 * The entry of a key such as `order.to`. It shows that field of whatever `order` holds just now, unless a value has
 * been written under the whole name, which is where every write goes.
 */
export class FieldEntry implements Entry {
  literal = undefined;
  readonly spelling = undefined;
  readonly #whole: Entry;
  readonly #blackboard: Blackboard;
  readonly #containerKey: string;
  readonly #container: Entry;
  readonly #stepKey: string | undefined;
  readonly #step: Pick<Entry, "value" | "writes">;
  /** The container's value and what it reads as, so that JSON text is parsed once and its fields keep their identity. */
  #seen: unknown;
  #data: unknown;

  constructor(whole: Entry, key: FieldKey, blackboard: Blackboard) {
    this.#blackboard = blackboard;
    this.#whole = whole;
    this.#containerKey = key.container;
    this.#container = blackboard.entry(key.container);
    this.#stepKey = key.stepKey;
    this.#step = key.stepKey === undefined ? { value: key.step, writes: 0 } : blackboard.entry(key.stepKey);
  }

  get value(): unknown {
    const step = this.#step.value;
    // The parameter blackboard.places.dock gives the key "places.dock", which `places[name]` must find too.
    const named =
      this.#stepKey !== undefined && typeof step === "string"
        ? this.#blackboard.get(`${this.#containerKey}.${step}`)
        : undefined;
    return this.#whole.value ?? named ?? fieldOf(this.#containerData, step ?? null) ?? undefined;
  }

  set value(value: unknown) {
    this.#whole.value = value;
  }

  get writes(): number {
    return this.#whole.writes + this.#container.writes + this.#step.writes;
  }

  set writes(writes: number) {
    this.#whole.writes += writes - this.writes;
  }

  get exists(): boolean {
    return this.#whole.exists || this.value !== undefined;
  }

  set exists(exists: boolean) {
    this.#whole.exists = exists;
  }

  /** As in JSON, a field cannot tell 1.0 from 1. */
  get isReal(): boolean {
    return this.#whole.value === undefined ? typeof this.value === "number" : this.#whole.isReal;
  }

  write(value: unknown, isReal?: boolean): void {
    this.#whole.write(value, isReal);
  }

  missingField(): string | undefined {
    if (this.#container.value === undefined) return missingField(this.#container);
    if (this.#step.value === undefined) return missingField(this.#step) ?? `"${this.#stepKey}" has no value`;
    return describeMissingField(this.#containerKey, this.#containerData, this.#step.value);
  }

  get #containerData(): unknown {
    const { value } = this.#container;
    if (value !== this.#seen) [this.#seen, this.#data] = [value, asData(value)];
    return this.#data;
  }
}

/** For a key such as `order.to` that has no value: why not, if `order` has one. */
export function missingField(entry: object | undefined): string | undefined {
  return entry instanceof FieldEntry ? entry.missingField() : undefined;
}
