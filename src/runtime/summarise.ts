import { toJsonValue } from "./json-codec.js";
import { unwatched } from "./lazy-fields.js";

const MAX_ITEMS = 50;
const ITEMS_SHOWN = 3;
const MAX_CHARACTERS = 4096;
const MAX_DEPTH = 16;
const MAX_PARTS = 2000;

/** Merely to list the keys of a huge object takes longer than a tick, so that is done once. */
const hugeObjects = new WeakMap<object, { readonly length: number; readonly first: readonly string[] }>();

/** A blackboard value as JSON of a bounded size, for people to read. Whatever is left out says so. */
export function summarise(value: unknown): unknown {
  let parts = 0;

  function walk(part: unknown, depth: number): unknown {
    parts += 1;
    if (typeof part === "bigint" && Number.isSafeInteger(Number(part))) return Number(part);
    if (typeof part === "string" && part.length > MAX_CHARACTERS) {
      return { summary: `${part.length} characters`, length: part.length, first: part.slice(0, 200) };
    }
    if (typeof part !== "object" || part === null) return Object.is(part, -0) ? 0 : toJsonValue(part);
    if (depth > MAX_DEPTH || parts > MAX_PARTS) return { summary: "too large to show" };
    if (!Array.isArray(part) && !ArrayBuffer.isView(part)) {
      const fields = (keys: readonly string[]): object =>
        Object.fromEntries(keys.map((key) => [key, walk(Reflect.get(unwatched(part), key), depth + 1)]));
      let huge = hugeObjects.get(part);
      if (huge === undefined) {
        const keys = Object.keys(part);
        if (keys.length <= MAX_PARTS) return fields(keys);
        huge = { length: keys.length, first: keys.slice(0, ITEMS_SHOWN) };
        hugeObjects.set(part, huge);
      }
      return { summary: `${huge.length} keys`, length: huge.length, first: fields(huge.first) };
    }
    const list = part as unknown[];
    const isLong = list.length > MAX_ITEMS;
    const items = Array.from(isLong ? list.slice(0, ITEMS_SHOWN) : list, (item) => walk(item, depth + 1));
    return isLong ? { summary: `${list.length} items`, length: list.length, first: items } : items;
  }

  return walk(value, 0);
}
