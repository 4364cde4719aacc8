/** Whether two messages, or parts of messages, are equal field by field. Nav2's nodes notice a change this way. */
export function sameMessage(a: unknown, b: unknown): boolean {
  if (a === b || Object.is(a, b)) return true;
  if (!isRecord(a) || !isRecord(b)) return false;
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameMessage(item, b[index]));
  }
  const fields = Object.keys(a);
  return fields.length === Object.keys(b).length && fields.every((field) => sameMessage(a[field], b[field]));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
