const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** BehaviorTree.CPP's mark on a port's text that is JSON. */
export const JSON_PREFIX = /^\s*json:/;

/** Whether text has the mark, or opens a list or an object. */
export function looksLikeJson(text: string): boolean {
  return /^\s*(json:|[[{])/.test(text);
}

/** As `JSON.parse`, but a whole number that a double would round is a `bigint`, as 64-bit fields are. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!/\d{16}/.test(text)) return value;
  const isLong = (token: string): boolean => /^-?\d{16,20}$/.test(token) && !Number.isSafeInteger(Number(token));
  return withDigits(
    value,
    JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isLong(token) ? `"${token}"` : token))),
  );
}

/** `quoted` is the same document with its long numbers as text. */
function withDigits(value: unknown, quoted: unknown): unknown {
  if (typeof value === "number" && typeof quoted === "string") return BigInt(quoted);
  if (typeof value !== "object" || value === null) return value;
  const twins = quoted as Record<string, unknown>;
  if (Array.isArray(value)) return value.map((item, index) => withDigits(item, twins[index]));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withDigits(item, twins[key])]));
}
