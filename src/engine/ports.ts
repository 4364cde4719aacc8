import { z } from "zod";
import { JSON_PREFIX, looksLikeJson, parseJson } from "./json-text.js";
import type { Enums } from "./script/operators.js";
import type { TreeFormat } from "./tree-spec.js";
import { asPlainNumber, flagFromText, numberFromText, showValue } from "./values.js";

/** One attribute of a node type. */
export interface Port<T = unknown> {
  readonly direction: "input" | "output" | "inout";
  readonly typeName: string;
  readonly description: string;
  /** What an absent attribute stands for: a literal, or a reference such as `{goal}`. */
  readonly defaultText?: string;
  /** When an absent attribute is an error: at load, on the tick, or (false) never. */
  readonly required: "load" | "tick" | false;
  /** A literal is a plain value, a script, or the name of a key, which is read or written as `direction` says. */
  readonly role: "value" | "script" | "key";
  /** Set where BehaviorTree.CPP loads a bad literal, and objects only on the tick if at all. */
  readonly lenient?: boolean;
  /** Set where the schema reads text, so that it gets a SubTree's `007` as written and not as 7. */
  readonly readsText?: boolean;
  /** Set where the node accepts the port and does nothing with it: true if that is meant, or else what to say. */
  readonly ignored?: true | string;
  readonly schema: z.ZodType<T>;
  /** What text is converted to before the schema sees it. */
  readonly base: "integer" | "number" | "boolean" | "string" | "other";
}

/** What a schema may say of its port through `.meta()`. */
type PortMeta = Partial<
  Pick<Port, "typeName" | "description" | "defaultText" | "required" | "role" | "lenient" | "readsText" | "ignored">
>;

/** How the inside of a JSON object starts, and no key does. */
const JSON_MEMBER = /^\s*"[^"]*"\s*:/;
const TYPE_NAMES = { integer: "int", number: "double", boolean: "bool", string: "string", other: "any" } as const;

/** A port that the node reads. Its description, default and type name come from the schema and its `.meta()`. */
export function input<T>(schema: z.ZodType<T>): Port<T> {
  return describePort("input", schema);
}

/** A port that the node writes. It may always be left out. */
export function output<T>(schema: z.ZodType<T>): Port<T> {
  return describePort("output", schema);
}

/** A port that the node reads and writes. */
export function inout<T>(schema: z.ZodType<T>): Port<T> {
  return describePort("inout", schema);
}

function describePort<T>(direction: Port["direction"], schema: z.ZodType<T>): Port<T> {
  const layers = unwrap(schema);
  const meta: PortMeta = Object.assign({}, ...layers.map((layer) => layer.meta()).reverse());
  const base = baseOf(layers.at(-1) ?? schema);
  const fallback = layers.find((layer) => layer instanceof z.ZodDefault || layer instanceof z.ZodPrefault);
  const defaultText = meta.defaultText ?? (fallback && textOfDefault(fallback.def.defaultValue));
  const mayBeAbsent = direction === "output" || defaultText !== undefined || schema.safeParse(undefined).success;
  return {
    direction,
    typeName: meta.typeName ?? typeNameOf(layers.at(-1) ?? schema),
    description: meta.description ?? "",
    defaultText,
    required: meta.required ?? (mayBeAbsent ? false : "tick"),
    role: meta.role ?? "value",
    lenient: meta.lenient,
    readsText: meta.readsText ?? base === "string",
    ignored: meta.ignored,
    schema,
    base,
  };
}

/** The schema, then each schema that it wraps, down to the one that first sees a value. */
function unwrap(schema: z.ZodType): z.ZodType[] {
  const { innerType, in: source } = schema.def as { innerType?: z.ZodType; in?: z.ZodType };
  const inner = innerType ?? source;
  return inner ? [schema, ...unwrap(inner)] : [schema];
}

function baseOf(schema: z.ZodType): Port["base"] {
  const { type } = schema.def;
  if (type === "number") return (schema as z.ZodNumber).format?.includes("int") ? "integer" : "number";
  if (type === "enum") return "string";
  return type === "boolean" || type === "string" ? type : "other";
}

function typeNameOf(schema: z.ZodType): string {
  if (schema instanceof z.ZodArray) return `${typeNameOf(schema.element as z.ZodType)}[]`;
  return schema instanceof z.ZodObject || schema instanceof z.ZodRecord ? "object" : TYPE_NAMES[baseOf(schema)];
}

function textOfDefault(value: unknown): string | undefined {
  return typeof value === "object" || value === undefined ? undefined : String(value);
}

/** Converts a literal or a blackboard value to what the port wants, or says why it cannot. */
export function convertValue<T>(port: Port<T>, raw: unknown, enums?: Enums): { value: T } | { problem: string } {
  let result = port.schema.safeParse(toBase(port.base, raw));
  if (!result.success) {
    try {
      const other = otherReading(port, raw, enums);
      if (other !== undefined) result = port.schema.safeParse(other);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      return { problem: `${showValue(raw)} is not JSON (${error.message})` };
    }
  }
  if (result.success) return { value: result.data };
  const [issue] = result.error.issues;
  if (issue?.code === "invalid_type" && port.base !== "other") {
    return { problem: `${showValue(raw)} is not ${WANTED[port.base]}` };
  }
  const place = issue?.path.length ? `${issue.path.join(".")}: ` : "";
  return { problem: `${showValue(raw)} is not accepted (${place}${issue?.message})` };
}

const WANTED = { integer: "a whole number", number: "a number", boolean: "true or false", string: "text" } as const;

/** What else a value that the schema refused may stand for: an enum's number, JSON, or the items of a list. */
function otherReading(port: Port, raw: unknown, enums: Enums | undefined): unknown {
  if (typeof raw === "string" && enums?.has(raw) && takesEnums(port)) return enums.get(raw);
  if (port.base !== "other" || port.readsText) return undefined;
  const schema = unwrap(port.schema).at(-1);
  // A schema that takes any value has read the text itself.
  if (schema instanceof z.ZodUnknown) return undefined;
  if (typeof raw === "string" && looksLikeJson(raw)) return parseJson(raw.replace(JSON_PREFIX, ""));
  if (!(schema instanceof z.ZodArray)) return undefined;
  const base = baseOf(unwrap(schema.element as z.ZodType).at(-1) as z.ZodType);
  const items = typeof raw === "string" ? splitText(raw, ";") : ArrayBuffer.isView(raw) ? raw : undefined;
  return items && Array.from(items as ArrayLike<unknown>, (item) => toBase(base, item));
}

/** The words that a port takes, if it takes only a few. */
export function choicesOf({ schema }: Port): string[] | undefined {
  const inner = unwrap(schema).at(-1);
  return inner instanceof z.ZodEnum ? inner.options.map(String) : undefined;
}

/** Whether the name of an enum may stand for its number on this port. */
export function takesEnums({ base }: Port): boolean {
  return base !== "string" && base !== "boolean";
}

/** The items of a list that is written as text. A separator at the end starts no item. */
export function splitText(text: string, separator: string): string[] {
  const parts = text.split(separator);
  return parts.at(-1)?.trim() === "" ? parts.slice(0, -1) : parts;
}

function toBase(base: Port["base"], raw: unknown): unknown {
  switch (base) {
    case "integer":
    case "number":
      return typeof raw === "string" ? (numberFromText(raw) ?? raw) : asPlainNumber(raw);
    case "boolean":
      return typeof raw === "object" ? raw : (flagFromText(String(raw)) ?? raw);
    case "string":
      return typeof raw === "object" ? raw : String(raw);
    case "other":
      return raw;
  }
}

/** What is wrong with literal text on this port, if anything. */
export function literalProblem(port: Port, text: string): string | undefined {
  const converted = convertValue(port, text);
  return "problem" in converted ? converted.problem : undefined;
}

/** Editors write every port, and leave the unused ones blank. Such a port is not given, unless blank is a value of it. */
export function isLeftBlank(port: Port, text: string): boolean {
  return (
    text.trim() === "" && !port.required && port.direction !== "output" && literalProblem(port, text) !== undefined
  );
}

/** The key that an attribute names on this port. In version 3 an output needs no braces. */
export function portKey(text: string, name: string, port: Port | undefined, format: TreeFormat): string | undefined {
  const takesBareKey = format === 3 && port?.direction === "output" && text !== "";
  return referencedKey(text, name, format) ?? (takesBareKey ? text : undefined);
}

/** The key that an attribute refers to, or undefined if the attribute is literal text. */
export function referencedKey(text: string, portName: string, format: TreeFormat): string | undefined {
  if (text === "=") return portName;
  const trimmed = format === 4 ? text.trim() : text;
  const start = format === 3 && trimmed.startsWith("${") ? 1 : 0;
  if (trimmed.length < start + 3 || trimmed[start] !== "{" || !trimmed.endsWith("}")) return undefined;
  const key = trimmed.slice(start + 1, -1);
  if (JSON_MEMBER.test(key)) return undefined;
  return key === "=" && format === 4 ? portName : key;
}
