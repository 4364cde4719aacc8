import { z } from "zod";
import { showValue } from "../../engine/values.js";
import { quoted } from "../../xml/diagnostic.js";
import { suggest } from "../suggest.js";

/** The keys and indexes that lead to a value. */
export type YamlPath = readonly PropertyKey[];

/** A value's place, or with `isKey` that of the key before it. `offset` counts from the start of a text. */
export interface YamlPlace {
  readonly path: YamlPath;
  readonly isKey?: boolean;
  readonly offset?: number;
}

interface Mistake {
  readonly place: YamlPlace;
  readonly code: string;
  readonly message: string;
  readonly fix: string;
}

const EXPECTED: Readonly<Record<string, string>> = {
  object: "a map of keys to values",
  record: "a map of names to values",
  array: "a list",
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
};

/** A time in seconds, where `.inf` means no limit. */
export const seconds = z
  .custom<number>(
    (value) => typeof value === "number" && value >= 0,
    "write a number of seconds, with no unit or quotes, or .inf for no limit",
  )
  .meta({ type: "number", minimum: 0 });

/** A map that answers an unknown key with the one that was probably meant. */
export function knownKeys<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const error = (issue: z.core.$ZodRawIssue): string | undefined =>
    issue.code === "unrecognized_keys" ? Object.keys(shape).join(", ") : undefined;
  return z.strictObject(shape, { error });
}

/** Puts what zod found in the value at `parent` into the words of a YAML file's author. */
export function mistakesOf(issues: readonly z.core.$ZodIssue[], parent: YamlPath, fileName: string): Mistake[] {
  return issues.flatMap((issue): Mistake | Mistake[] => {
    const path = [...parent, ...issue.path];
    const what = quoted(String(path.findLast((step) => typeof step === "string") ?? fileName));
    if (issue.code === "unrecognized_keys") {
      return issue.keys.map((key) => ({
        place: { path: [...path, key], isKey: true },
        code: "unknown-key",
        message: `unknown key ${quoted(key)}`,
        fix: suggest(key, issue.message.split(", ")),
      }));
    }
    if (issue.code === "invalid_key") {
      const fix = issue.issues[0]?.message ?? "";
      return { place: { path, isKey: true }, code: "bad-value", message: `${what} is not a name`, fix };
    }
    // Of a union's branches, the one that has the value's own form is the one that the user meant.
    const meant = issue.code === "invalid_union" ? issue.errors.find((branch) => branch.every(isInside)) : undefined;
    if (meant) return mistakesOf(meant, path, fileName);
    const found = { place: { path }, fix: fixOf(issue) };
    if (issue.input === undefined) return { ...found, code: "missing-key", message: `${what} is missing` };
    return { ...found, code: "bad-value", message: `${what} cannot be ${showYaml(issue.input)}` };
  });
}

function isInside(issue: z.core.$ZodIssue): boolean {
  if (issue.code === "invalid_union" && issue.errors.some((branch) => branch.every(isInside))) return true;
  return issue.path.length > 0 || issue.code === "unrecognized_keys";
}

function showYaml(value: unknown): string {
  return value === null ? "empty" : showValue(value).replace("an object", "a map");
}

function fixOf(issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_value") return suggest(String(issue.input), issue.values.map(String));
  const isGeneric = issue.code === "invalid_type" && issue.message.startsWith("Invalid input");
  return isGeneric ? `write ${EXPECTED[issue.expected] ?? issue.expected}` : issue.message;
}
