/**
 * One value as JSON can hold it. JSON has no 64-bit integers, NaN, infinities or minus zero, and a bare text could not
 * be told from a real one, so each becomes a tagged object. Containers are left to the caller.
 */
export function toJsonValue(value: unknown): unknown {
  if (typeof value === "bigint") return { $bigint: String(value) };
  if (Object.is(value, -0)) return { $number: "-0" };
  if (typeof value === "number" && !Number.isFinite(value)) return { $number: String(value) };
  return value;
}
