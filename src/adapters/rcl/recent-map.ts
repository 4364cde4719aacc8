const CAPACITY = 1000;

/** A map that forgets its oldest entry beyond a thousand, for entries that a silent peer would leave for ever. */
export class RecentMap<Key, Value> extends Map<Key, Value> {
  override set(key: Key, value: Value): this {
    this.delete(key);
    if (this.size >= CAPACITY) this.delete(this.keys().next().value as Key);
    return super.set(key, value);
  }

  /** Removes an entry and returns it. */
  take(key: Key): Value | undefined {
    const value = this.get(key);
    this.delete(key);
    return value;
  }
}
