import { toJsonValue } from "./json-codec.js";

const MAX_ITEMS = 50;
const ITEMS_SHOWN = 3;
const MAX_CHARACTERS = 4096;
const MAX_DEPTH = 16;
const MAX_PARTS = 2000;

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
      return Object.fromEntries(Object.entries(part).map(([key, field]) => [key, walk(field, depth + 1)]));
    }
    const list = part as unknown[];
    const isLong = list.length > MAX_ITEMS;
    const items = Array.from(isLong ? list.slice(0, ITEMS_SHOWN) : list, (item) => walk(item, depth + 1));
    return isLong ? { summary: `${list.length} items`, length: list.length, first: items } : items;
  }

  return walk(value, 0);
}
