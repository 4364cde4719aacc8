import { z } from "zod";
import { JSON_PREFIX, looksLikeJson, parseJson } from "../../engine/json-text.js";
import { convertValue, input, splitText, takesEnums } from "../../engine/ports.js";
import { flagFromText, numberFromText, showValue } from "../../engine/values.js";
import { checkMessage, SendError } from "../../ros/conform.js";
import type { FieldSchema, Message, MessageSchema, Primitive } from "../../ros/message.js";
import { toStamp } from "../../ros/time.js";
import { suggest } from "../suggest.js";
import { type Field, fieldOf } from "./field-path.js";

/** Reads the short forms of a pose, such as `x;y;yaw`. An empty frame is the global one. */
export type PoseReader = z.ZodType<{ readonly header: Message; readonly pose: unknown }>;

export const POSE_STAMPED = "geometry_msgs/msg/PoseStamped";
const POSE = "geometry_msgs/msg/Pose";
const TIMES = ["builtin_interfaces/msg/Duration", "builtin_interfaces/msg/Time"];
const NOT_FINITE: Readonly<Record<string, number>> = { inf: Infinity, "-inf": -Infinity, nan: NaN };

/** The schema of a port that fills a field, from XML text or from a blackboard value. */
export function fieldPort(field: Field, poses: PoseReader): z.ZodType {
  return converting((raw) => {
    const value = toField(field, raw, poses);
    checkMessage({ name: "", fields: { value: field } }, { value }, "");
    return value;
  }, typeNameOf(field));
}

/** The schema of a port whose field's type is not known. Text that looks like a number, a flag or JSON is one. */
export const untypedPort = converting((raw) => {
  if (typeof raw !== "string") return raw;
  if (/^\s*(true|false)\s*$/i.test(raw)) return flagFromText(raw.toLowerCase());
  try {
    return numberFromText(raw) ?? fromJson(raw);
  } catch (error) {
    // "[WARN] stuck" is text.
    if (JSON_PREFIX.test(raw)) throw error;
    return raw;
  }
});

/** Lets a port that takes numbers take their names too. */
export function withEnums(schema: z.ZodType, enums: Field["enums"]): z.ZodType {
  if (enums === undefined) return schema;
  const port = input(schema);
  if (!takesEnums(port) || port.typeName.includes("string")) return schema;
  return converting((raw) => {
    const converted = convertValue(port, typeof raw === "string" && Object.hasOwn(enums, raw) ? enums[raw] : raw);
    if ("problem" in converted)
      throw new SendError(`write a value of type ${port.typeName}, or one of ${Object.keys(enums).join(", ")}`);
    return converted.value;
  }, port.typeName);
}

/** The schema of a port whose type shows only in its default. */
export function portLike(value: unknown): z.ZodType {
  if (typeof value === "number") return Number.isFinite(value) ? z.number() : fieldNumber;
  if (typeof value === "boolean") return z.boolean();
  return typeof value === "string" && !value.startsWith("{") ? textOrMessage : untypedPort;
}

/** A default such as `1;2;0` may stand for a message, which the blackboard can hold too. */
const textOrMessage = converting((raw) => (typeof raw === "object" ? raw : String(raw)), "string");
const fieldNumber = converting((raw) => toPrimitive("float64", raw), "double");

export function typeNameOf({ type, array }: FieldSchema): string {
  return (typeof type === "string" ? type : type.name) + (array ? "[]" : "");
}

function converting(convert: (raw: unknown) => unknown, typeName?: string): z.ZodType {
  return z
    .unknown()
    .transform((raw, context) => {
      try {
        if (raw === undefined || raw === null) throw new SendError("it has no value");
        return convert(raw);
      } catch (error) {
        if (!(error instanceof SendError)) throw error;
        context.addIssue(error.message.replace(/^\.value\b/, "the field"));
        return z.NEVER;
      }
    })
    .meta({ typeName, readsText: true });
}

function toField({ type, array, enums }: Field, raw: unknown, poses: PoseReader): unknown {
  if (!array) return typeof type === "string" ? toPrimitive(type, raw, enums) : toMessage(type, fromJson(raw), poses);
  const given = fromJson(raw);
  // A message's own short form has semicolons in it.
  const items = typeof given === "string" ? splitText(given, typeof type === "string" ? ";" : "|") : given;
  const list = Array.isArray(items) || ArrayBuffer.isView(items) ? (items as ArrayLike<unknown>) : [items];
  return Array.from(list, (item) => toField({ type, enums }, item, poses));
}

function toPrimitive(type: Primitive, raw: unknown, enums: Field["enums"] = {}): unknown {
  const text = typeof raw === "object" ? undefined : String(raw);
  const refuse = (wanted: string): never => {
    throw new SendError(`a ${type} is ${wanted}, not ${showValue(raw)}`);
  };
  if (type.endsWith("string")) return text ?? refuse("text");
  if (type === "bool") return flagFromText(text ?? "") ?? refuse("true or false");
  if (typeof raw === "number" || typeof raw === "bigint") return raw;
  if (text !== undefined && Object.hasOwn(enums, text)) return enums[text];
  const word = text?.trim().toLowerCase() ?? "";
  // A double would round the last digits of a large one.
  if (type.endsWith("int64") && /^[+-]?\d+$/.test(word)) return BigInt(word);
  const number = numberFromText(word) ?? (Object.hasOwn(NOT_FINITE, word) ? NOT_FINITE[word] : undefined);
  const names = Object.keys(enums);
  return number ?? refuse(names.length === 0 ? "a number" : `a number or a constant (${suggest(text ?? "", names)})`);
}

function toMessage(schema: MessageSchema, raw: unknown, poses: PoseReader): unknown {
  const { name, fields } = schema;
  const names = Object.keys(fields);
  const isMap = typeof raw === "object" && raw !== null && !Array.isArray(raw) && !ArrayBuffer.isView(raw);
  const stray = isMap ? Object.keys(raw).find((key) => !names.includes(key)) : undefined;
  const fill = (entries: [string, unknown][]): Message =>
    Object.fromEntries(entries.map(([key, value]) => [key, toField(fieldOf(schema, key), value, poses)]));
  if (isMap && stray === undefined) return fill(Object.entries(raw));
  if (name === POSE_STAMPED || name === POSE) return toPose(name, raw, poses);
  if (stray !== undefined) throw new SendError(`${name} has no field "${stray}": ${suggest(stray, names)}`);
  if (TIMES.includes(name)) {
    const seconds = numberFromText(String(raw));
    if (seconds === undefined) throw new SendError("write a number of seconds");
    return toStamp(seconds);
  }
  const isFlat = Object.values(fields).every(({ type, array }) => typeof type === "string" && !array);
  const parts = typeof raw === "string" && names.length > 1 ? splitText(raw, ";") : [raw].flat();
  if (isFlat && parts.length === names.length) return fill(names.map((key, index) => [key, parts[index]]));
  throw new SendError(`write a ${name} as ${isFlat ? `"${names.join(";")}" or ` : ""}json:{"${names[0]}": ...}`);
}

function toPose(type: string, raw: unknown, poses: PoseReader): unknown {
  const { data, error } = poses.safeParse(raw);
  if (data === undefined) throw new SendError(error.issues[0]?.message);
  return type === POSE ? data.pose : { header: data.header, pose: data.pose };
}

function fromJson(raw: unknown): unknown {
  if (typeof raw !== "string" || !looksLikeJson(raw)) return raw;
  try {
    return parseJson(raw.replace(JSON_PREFIX, ""));
  } catch (error) {
    throw new SendError(`it is not JSON: ${(error as Error).message}`);
  }
}
