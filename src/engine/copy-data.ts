/** A deep copy of plain data. Many times quicker than `structuredClone`, on the small objects that nodes remember. */
export function copyData<Data>(data: Data): Data {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(copyData) as Data;
  if (ArrayBuffer.isView(data)) return structuredClone(data);
  const fields = { ...data };
  for (const field in fields) fields[field] = copyData(fields[field]);
  return fields;
}

/** Makes an object a copy of another, in place. */
export function copyInto(target: object, source: object): void {
  for (const field of Object.keys(target)) if (!(field in source)) Reflect.deleteProperty(target, field);
  Object.assign(target, copyData(source));
}
