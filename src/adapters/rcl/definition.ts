import type { FieldSchema, MessageSchema, Primitive } from "../../ros/message.js";
import { isNumberType } from "../../ros/numbers.js";

export type Constant = readonly [name: string, value: number | string | boolean];
export type ResolveType = (type: string) => MessageSchema;

const PRIMITIVE = /^(bool|byte|char|u?int(8|16|32|64)|float(32|64)|w?string)$/;
const FIELD = /^([\w/]+)(?:<=(\d+))?(\[(<=)?(\d*)\])?\s+(\w+)\s*(.*)$/;
const ITEM = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^,\s][^,]*/g;

/** Reads a `.msg` file, or one part of a `.srv` or `.action` file. `resolve` gives the messages that it names. */
export function parseDefinition(name: string, text: string, resolve: ResolveType): MessageSchema {
  const fields: Record<string, FieldSchema> = {};
  const constants: Constant[] = [];
  for (const line of text.split("\n")) {
    // As in ROS's own parser, a # starts a comment even between quotes.
    const match = FIELD.exec(line.replace(/#.*/s, "").trim());
    if (!match) continue;
    const [, typeName = "", stringBound, brackets, bounded, size, fieldName = "", rest = ""] = match;
    const isConstant = rest.startsWith("=");
    if (isConstant) {
      constants.push([fieldName, constantValue(typeName, unquote(rest.slice(1).trim()))]);
      continue;
    }
    fields[fieldName] = {
      type: isPrimitive(typeName) ? typeName : resolve(qualify(typeName, name)),
      ...(brackets && { array: size ? { [bounded ? "maxLength" : "length"]: Number(size) } : {} }),
      ...(stringBound && { maxStringLength: Number(stringBound) }),
      ...(rest && { default: brackets ? listItems(rest) : unquote(rest) }),
    };
  }
  return schemaOf(name, fields, constants);
}

export function schemaOf(name: string, fields: MessageSchema["fields"], constants: readonly Constant[]): MessageSchema {
  return { name, fields, ...(constants.length > 0 && { constants: Object.fromEntries(constants) }) };
}

export function constantValue(type: FieldSchema["type"] | string, text: string): Constant[1] {
  if (type === "bool") return /^(true|1)$/i.test(text);
  const isExact = String(type).startsWith("float") ? Number.isFinite : Number.isSafeInteger;
  return isNumberType(type) && isExact(Number(text)) ? Number(text) : text;
}

export function isPrimitive(type: string): type is Primitive {
  return PRIMITIVE.test(type);
}

/** The items of a list in brackets of any kind. */
export function listItems(list: string): string[] {
  return (list.slice(1, -1).match(ITEM) ?? []).map((item) => unquote(item.trim()));
}

export function unquote(text: string): string {
  const quote = /^(["']).*\1$/.exec(text)?.[1];
  return quote ? text.slice(1, -1).replaceAll(`\\${quote}`, quote) : text;
}

function qualify(type: string, user: string): string {
  const parts = type.split("/");
  return `${parts.length > 1 ? parts[0] : user.split("/")[0]}/msg/${parts.at(-1)}`;
}
