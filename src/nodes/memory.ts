/** Deeper than any message. */
const MAX_DEPTH = 32;

/** Throws unless the data, which `what` names, holds only what a ROS message or JSON can. */
export function requirePlainData(data: unknown, what = "its memory"): void {
  const problem = findProblem(data, 0);
  if (problem === undefined) return;
  throw new TypeError(
    `${what}${problem}, which cannot be saved. Keep to numbers, texts, flags, lists and plain objects`,
  );
}

function findProblem(value: unknown, depth: number): string | undefined {
  if (typeof value === "function" || typeof value === "symbol") return ` is a ${typeof value}`;
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return undefined;
  if (depth > MAX_DEPTH) return " goes round in a circle";
  if (Array.isArray(value)) {
    // This follows every tick, and a memory may hold a long path, so the ends of a list stand for it.
    const last = value.length - 1;
    return inside(value, 0, depth) ?? (last > 0 ? inside(value, last, depth) : undefined);
  }
  const prototype = Object.getPrototypeOf(value);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    return ` is a ${value.constructor?.name || Object.prototype.toString.call(value).slice(8, -1)}`;
  }
  for (const key in value) {
    const problem = inside(value, key, depth);
    if (problem !== undefined) return problem;
  }
  return undefined;
}

function inside(container: object, key: string | number, depth: number): string | undefined {
  const problem = findProblem((container as Record<string, unknown>)[key], depth + 1);
  if (problem === undefined || depth > 3) return problem;
  return (typeof key === "number" ? `[${key}]` : `.${key}`) + problem;
}
