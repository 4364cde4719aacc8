import type { FieldSchema, MessageSchema, Primitive } from "../../ros/message.js";
import { EndpointError } from "../../ros/transport.js";
import {
  type Constant,
  constantValue,
  isPrimitive,
  listItems,
  type ResolveType,
  schemaOf,
  unquote,
} from "./definition.js";

const IDL_NAMES: Readonly<Record<string, Primitive>> = {
  boolean: "bool",
  octet: "byte",
  float: "float32",
  double: "float64",
  short: "int16",
  "unsigned short": "uint16",
  long: "int32",
  "unsigned long": "uint32",
  "long long": "int64",
  "unsigned long long": "uint64",
};

const TEXT = String.raw`"(?:\\.|[^"\\])*"`;
const TEXT_OR_COMMENT = new RegExp(String.raw`${TEXT}|//.*|/\*[^]*?\*/`, "g");
/** ROS gives this to a struct that has no member of its own. */
const PLACEHOLDER = "structure_needs_at_least_one_member";
/** A type, then names that may each have a size. */
const DECLARATION = /^(.*?[\s>])\s*(\w+\s*(?:\[[^\]]*\])?(?:\s*,\s*\w+\s*(?:\[[^\]]*\])?)*)$/;

/** Reads the struct of one message, or of one part of a service or action, from an `.idl` file. */
export function parseIdl(name: string, file: string, resolve: ResolveType): MessageSchema {
  const [pkg, , struct] = name.split("/");
  // Texts are set aside, so that nothing in one can look like the language.
  const texts: string[] = [];
  const source = file
    .replace(TEXT_OR_COMMENT, (found) => (found.startsWith('"') ? `$${texts.push(found) - 1}` : " "))
    .replace(/@(?!default\b)\w+(\s*\([^)]*\))?/g, " ")
    .replace(/\s+/g, " ");
  const refuse = (what: string): never => {
    throw new EndpointError(
      `${name} has only an .idl file, in which ${what}. Define it in a .msg, .srv or .action file.`,
    );
  };
  const withTexts = (literal: string): string =>
    literal.replace(/\$(\d+) ?/g, (_, index) => unquote(texts[Number(index)] ?? ""));
  const unreadable = (text: string): never => refuse(`"${text.trim()}" is not supported`);
  const size = (text: string): number =>
    Number(new RegExp(String.raw`const [\w ]+ ${text.replace(/.*\W/, "")} ?= ?(\d+)`).exec(source)?.[1] ?? text) ||
    unreadable(text);

  function declarations(text: string): [name: string, type: string, length: string | undefined][] {
    const [, type = "", names = ""] = DECLARATION.exec(text.trim()) ?? unreadable(text);
    return names.split(",").map((each) => {
      const [declared = "", length] = each.split(/[[\]]/).map((word) => word.trim());
      return [declared, type.trim(), length];
    });
  }

  const aliases = [...source.matchAll(/\btypedef ([^;]+);/g)].flatMap(([, text = ""]) => declarations(text));

  function fieldOf(type: string, length?: string): FieldSchema {
    if (length !== undefined) return { ...fieldOf(type), array: { length: size(length) } };
    const [, item, bound] = /^sequence ?< ?(.+?) ?(?:, ?([\w:]+) ?)?>$/.exec(type) ?? [];
    if (item) return { ...fieldOf(item), array: bound ? { maxLength: size(bound) } : {} };
    const [, text, textBound] = /^(w?string) ?< ?([\w:]+) ?>$/.exec(type) ?? [];
    if (text && textBound) return { ...fieldOf(text), maxStringLength: size(textBound) };
    const alias = aliases.find(([declared]) => declared === type);
    if (alias) return fieldOf(alias[1], alias[2]);
    const primitive = IDL_NAMES[type] ?? type;
    if (isPrimitive(primitive)) return { type: primitive };
    if (/^[A-Z]\w*$/.test(type)) return { type: resolve(`${pkg}/msg/${type}`) };
    return /^\w+::\w+::\w+$/.test(type) ? { type: resolve(type.replaceAll("::", "/")) } : unreadable(type);
  }

  const body = new RegExp(`\\bstruct ${struct} ?\\{([^}]*)\\}`).exec(source)?.[1] ?? refuse(`no struct is ${struct}`);
  const fields: Record<string, FieldSchema> = {};
  for (const member of body.split(";").slice(0, -1)) {
    const [annotation = "", literal] = /@default ?\( ?(?:value ?= ?)?([^)]*?) ?\)/.exec(member) ?? [];
    const value = literal && withTexts(literal);
    for (const [fieldName, type, length] of declarations(member.replace(annotation, ""))) {
      if (fieldName === PLACEHOLDER) continue;
      const field = fieldOf(type, length);
      fields[fieldName] = { ...field, ...(value !== undefined && { default: field.array ? listItems(value) : value }) };
    }
  }
  const declared = new RegExp(`\\bmodule ${struct}_Constants ?\\{([^}]*)\\}`).exec(source)?.[1] ?? "";
  const constants = [...declared.matchAll(/const ([^=;]+) (\w+) ?= ?([^;]*?) ?;/g)].map(
    ([, type = "", constant = "", literal = ""]): Constant => [
      constant,
      constantValue(IDL_NAMES[type] ?? type, withTexts(literal)),
    ],
  );
  return schemaOf(name, fields, constants);
}
