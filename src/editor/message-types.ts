import type { FieldSchema, MessageSchema } from "../ros/message.js";
import { isNumberType, NUMBER_LISTS } from "../ros/numbers.js";

const PREAMBLE = `// Written by bt-bridge types. Each type is a message as a plugin receives it.

/** A message to send. It may leave fields out, and use plain numbers and arrays. */
export type Outgoing<T> = T extends bigint
  ? bigint | number
  : T extends string | number | boolean
    ? T
    : T extends ArrayLike<infer Item>
      ? readonly Outgoing<Item>[] | (T extends readonly unknown[] ? never : T)
      : { readonly [Field in keyof T]?: Outgoing<T[Field]> };
`;

/** A TypeScript module with a type for each of these messages, and for each that they hold. It imports nothing. */
export function writeMessageTypes(messages: readonly MessageSchema[]): string {
  const all = new Map(messages.map((message) => [message.name, message]));
  // The map grows as it is walked.
  for (const { fields } of all.values()) {
    for (const { type } of Object.values(fields)) if (typeof type !== "string") all.set(type.name, type);
  }
  return [PREAMBLE, ...[...all.values()].map(declaration)].join("\n");
}

/** With the package, since two may have a message of one name, and a message may be named `Float32Array`. */
function typeName({ name }: MessageSchema): string {
  return name.replaceAll("/", "_");
}

/** An alias, because an interface would not fit the plugin API's `Message`. */
function declaration(message: MessageSchema): string {
  const constants = Object.entries(message.constants ?? {}).map(
    ([name, value]) => `${name} = ${JSON.stringify(value)}`,
  );
  const heading = comment(
    constants.length === 0 ? message.name : `${message.name}. Constants: ${constants.join(", ")}`,
  );
  const fields = Object.entries(message.fields).map(
    ([name, field]) => `  ${comment(asInRos(field))}\n  readonly ${name}: ${fieldType(field)};\n`,
  );
  const body = fields.length === 0 ? "Record<string, never>" : `{\n${fields.join("")}}`;
  return `${heading}\nexport type ${typeName(message)} = ${body};\n`;
}

function fieldType({ type, array }: FieldSchema): string {
  if (array) return isNumberType(type) ? NUMBER_LISTS[type].name : `readonly ${fieldType({ type })}[]`;
  if (typeof type !== "string") return typeName(type);
  if (type === "int64" || type === "uint64") return "bigint";
  if (type === "bool") return "boolean";
  return isNumberType(type) ? "number" : "string";
}

/** What TypeScript cannot say: a number's range, the bounds and the default. */
function asInRos({ type, array, maxStringLength, default: fallback }: FieldSchema): string {
  return [
    typeof type === "string" ? type : type.name,
    maxStringLength && `<=${maxStringLength}`,
    array && `[${array.maxLength ? `<=${array.maxLength}` : (array.length ?? "")}]`,
    fallback !== undefined && `, by default ${typeof fallback === "string" ? fallback : `[${fallback.join(", ")}]`}`,
  ]
    .filter(Boolean)
    .join("");
}

function comment(text: string): string {
  return `/** ${text.replaceAll("*/", "*\\/")} */`;
}
