import type { FieldSchema, MessageSchema } from "../../ros/message.js";
import { quoted } from "../../xml/diagnostic.js";
import { suggest } from "../suggest.js";

/** Field names and indexes. An empty path is the whole message, and a negative index counts from the end. */
export type FieldPath = readonly (string | number)[];

/** A field, with the names that stand for numbers in it. */
export interface Field extends FieldSchema {
  readonly enums?: Readonly<Record<string, number>> | undefined;
}

interface PathProblem {
  readonly message: string;
  readonly fix: string;
}

const PATH = /^[A-Za-z]\w*(\[-?\d{1,5}\])?(\.[A-Za-z]\w*(\[-?\d{1,5}\])?)*$/;

/** Reads `poses[0].pose.position.x`, or `.` for the whole message. */
export function parseFieldPath(text: string): FieldPath | undefined {
  if (text === ".") return [];
  if (!PATH.test(text)) return undefined;
  return Array.from(text.matchAll(/\[(-?\d+)\]|\w+/g), ([name, index]) => (index ? Number(index) : name));
}

/** The type of the field at the end of a path, or why there is no such field. */
export function findField(schema: MessageSchema, path: FieldPath): Field | PathProblem {
  let field: Field = { type: schema };
  for (const [depth, step] of path.entries()) {
    const { type, array, enums }: Field = field;
    const owner = quoted(String(path.slice(0, depth).findLast((each) => typeof each === "string")));
    if (typeof step === "number") {
      if (!array) return { message: `${owner} is not an array`, fix: `remove [${step}]` };
      const size = array.length ?? array.maxLength ?? Infinity;
      if (step >= size || step < -size) {
        return { message: `${owner} holds at most ${size} items`, fix: `write an index from 0 to ${size - 1}` };
      }
      field = { type, enums };
    } else if (array) {
      return { message: `${owner} is an array`, fix: "name one of its items, as with [0]" };
    } else if (typeof type === "string") {
      return { message: `${owner} is a ${type}, which has no fields`, fix: `remove .${step}` };
    } else if (Object.hasOwn(type.fields, step)) {
      field = fieldOf(type, step);
    } else {
      return { message: `${type.name} has no field ${quoted(step)}`, fix: suggest(step, Object.keys(type.fields)) };
    }
  }
  return field;
}

/** A field that the message is known to have. ROS keeps a field's enum as constants beside it. */
export function fieldOf({ fields, constants = {} }: MessageSchema, name: string): Field {
  const numbers = Object.entries(constants).filter((pair): pair is [string, number] => typeof pair[1] === "number");
  return { ...(fields[name] as FieldSchema), enums: numbers.length > 0 ? Object.fromEntries(numbers) : undefined };
}

/** Undefined where the message has no such value, as past the end of an array. */
export function readField(message: unknown, path: FieldPath): unknown {
  let value = message;
  for (const step of path) {
    if (typeof value !== "object" || value === null) return undefined;
    const key = typeof step === "number" && step < 0 ? (value as unknown[]).length + step : step;
    value = Object.hasOwn(value, key) ? (value as Record<string, unknown>)[key] : undefined;
  }
  return value;
}

/** A copy with one value replaced: the original may be on the blackboard, where nothing changes in place. */
export function withField(
  container: unknown,
  field: FieldSchema | undefined,
  path: FieldPath,
  value: unknown,
): unknown {
  const [step, ...rest] = path;
  if (step === undefined) return value;
  if (typeof step === "string") {
    const inner = typeof field?.type === "object" ? field.type.fields[step] : undefined;
    return { ...(container as object), [step]: withField(readField(container, [step]), inner, rest, value) };
  }
  const given = (container ?? []) as ArrayLike<unknown>;
  const length = Math.max(given.length, step + 1, field?.array?.length ?? 0);
  const items = Array.from({ length }, (_, index) => given[index] ?? (field && blank(field)));
  return items.with(step, withField(items[step], field && { type: field.type }, rest, value));
}

function blank({ type }: FieldSchema): unknown {
  if (typeof type === "object") return {};
  if (type === "bool") return false;
  return type.endsWith("string") ? "" : 0;
}
