import type { FieldSchema, MessageSchema, Primitive } from "../../ros/message.js";

/** A schema, with the two things that only the wire needs: defaults and bounds on strings. */
export interface Definition extends MessageSchema {
  readonly fields: Readonly<Record<string, Field>>;
}

export interface Field extends FieldSchema {
  readonly type: Primitive | Definition;
  readonly maxStringLength?: number;
  readonly default?: unknown;
}

const PRIMITIVE = /^(bool|byte|char|u?int(8|16|32|64)|float(32|64)|w?string)$/;
const FIELD = /^([\w/]+)(?:<=(\d+))?(\[(<=)?(\d*)\])?\s+(\w+)\s*(.*)$/;
const ITEM = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^,\s][^,]*/g;

/** Reads a `.msg` file, or one part of a `.srv` or `.action` file. `resolve` gives the messages that it names. */
export function parseDefinition(name: string, text: string, resolve: (type: string) => Definition): Definition {
  const fields: Record<string, Field> = {};
  for (const line of text.split("\n")) {
    // As in ROS's own parser, a # starts a comment even between quotes.
    const match = FIELD.exec(line.replace(/#.*/s, "").trim());
    if (!match) continue;
    const [, typeName = "", stringBound, brackets, bounded, size, fieldName = "", rest = ""] = match;
    const isConstant = rest.startsWith("=");
    if (isConstant) continue;
    const type = PRIMITIVE.test(typeName) ? (typeName as Primitive) : resolve(qualify(typeName, name));
    const value = (item: string): unknown => parseValue(typeName, item.trim());
    fields[fieldName] = {
      type,
      ...(brackets && { array: size ? { [bounded ? "maxLength" : "length"]: Number(size) } : {} }),
      ...(stringBound && { maxStringLength: Number(stringBound) }),
      ...(rest && { default: brackets ? (rest.slice(1, -1).match(ITEM) ?? []).map(value) : value(rest) }),
    };
  }
  return { name, fields };
}

/** The definition as the rest of the program sees it. */
export function toSchema({ name, fields }: Definition): MessageSchema {
  const entries = Object.entries(fields).map(([field, { type, array }]) => [
    field,
    { type: typeof type === "string" ? type : toSchema(type), ...(array && { array }) },
  ]);
  return { name, fields: Object.fromEntries(entries) };
}

function qualify(type: string, user: string): string {
  const parts = type.split("/");
  return `${parts.length > 1 ? parts[0] : user.split("/")[0]}/msg/${parts.at(-1)}`;
}

function parseValue(type: string, text: string): unknown {
  if (type === "bool") return /^(true|1)$/i.test(text);
  if (type.endsWith("int64")) return BigInt(text);
  if (!type.endsWith("string")) return Number(text.replace(/inf(inity)?/i, "Infinity"));
  const quote = /^(["']).*\1$/.exec(text)?.[1];
  return quote ? text.slice(1, -1).replaceAll(`\\${quote}`, quote) : text;
}
