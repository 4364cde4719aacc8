import { FieldEntry } from "./field-entry.js";
import { splitFieldKey } from "./fields.js";

/** The storage behind one key. Ports and scripts find theirs at load, and keep it for the life of the tree. */
export class Entry {
  /** Undefined when there is none. Values are never changed in place, only replaced. */
  value: unknown = undefined;
  /** Rises on every write, even of the same value. */
  writes = 0;
  /** A key can exist with no value: naming it in a port is enough. */
  exists = false;
  /** Set while the value is a real rather than an integer, whether or not it has a fraction just now. */
  isReal = false;
  /** The text that a SubTree gave as the first value, where that became a number. */
  literal: string | undefined = undefined;

  /** The text of that literal, such as `007`, until the entry is written again. */
  get spelling(): string | undefined {
    return this.writes === 1 ? this.literal : undefined;
  }

  /** Replaces the value. A whole number counts as an integer unless `isReal` is given or the entry held a real. */
  write(value: unknown, isReal = this.isReal): void {
    this.value = value;
    this.isReal = typeof value === "number" && (isReal || !Number.isInteger(value));
    this.exists = true;
    this.writes++;
  }
}

export type EntryState = Readonly<Pick<Entry, "writes" | "exists" | "isReal"> & { value?: unknown }>;

/** How the blackboard of a subtree reaches its parent's. */
export interface Remapping {
  readonly parent: Blackboard;
  /** The parent's key that `key` stands for, or undefined if the subtree keeps `key` to itself. */
  parentKey(key: string): string | undefined;
}

/** Values by key. The root blackboard outlives trees; each subtree instance has its own. */
export class Blackboard {
  readonly #entries = new Map<string, Entry>();
  #fieldEntries: Map<string, FieldEntry> | undefined;
  readonly #remapping: Remapping | undefined;
  readonly #root: Blackboard;

  constructor(remapping?: Remapping) {
    this.#remapping = remapping;
    this.#root = remapping ? remapping.parent.#root : this;
  }

  get(key: string): unknown {
    return this.#find(key, false)?.value;
  }

  set(key: string, value: unknown): void {
    this.entry(key).write(value);
  }

  /** Whether the key has a value. */
  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  /** The storage for a key, following `@`, remapping and fields. It is the same object from then on. */
  entry(key: string): Entry {
    const whole = this.#find(key, true) as Entry;
    const field = splitFieldKey(key);
    if (field === undefined) return whole;
    this.#fieldEntries ??= new Map();
    const entry = this.#fieldEntries.get(key) ?? new FieldEntry(whole, field, this);
    this.#fieldEntries.set(key, entry);
    return entry;
  }

  /** Removes a key that this blackboard holds itself. A remapped key is left alone. */
  unset(key: string): void {
    const entry = this.#entries.get(key);
    if (entry) Object.assign(entry, new Entry());
  }

  /** The entries that this blackboard holds itself and that have a value. */
  *entries(): Generator<[key: string, entry: Entry]> {
    for (const pair of this.#entries) if (pair[1].value !== undefined) yield pair;
  }

  /** Every entry that this blackboard holds itself, with a value or without. */
  get ownEntries(): ReadonlyMap<string, Entry> {
    return this.#entries;
  }

  /** Makes an entry of its own what it once was, which counts as no write. */
  restore(key: string, saved: EntryState): void {
    const { value, writes, exists, isReal } = saved;
    Object.assign(this.#own(key, true) as Entry, { value, writes, exists, isReal });
  }

  #find(key: string, create: boolean): Entry | undefined {
    if (key.startsWith("@")) return this.#root.#own(key.slice(1), create);
    const parentKey = this.#remapping?.parentKey(key);
    if (this.#remapping === undefined || parentKey === undefined) return this.#own(key, create);
    const { parent } = this.#remapping;
    // Where `order.to` only passes through, it is this blackboard's `order` that it is a field of.
    return create && parentKey !== key ? parent.entry(parentKey) : parent.#find(parentKey, create);
  }

  #own(key: string, create: boolean): Entry | undefined {
    let entry = this.#entries.get(key);
    if (!entry && create) {
      entry = new Entry();
      this.#entries.set(key, entry);
    }
    return entry;
  }
}
