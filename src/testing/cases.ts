import { z } from "zod";
import { asPlainNumber } from "../engine/values.js";
import { didYouMean } from "../xml/did-you-mean.js";

/** A JSON object as a Map, in which `__proto__` is a key like any other. */
function table<Value extends z.ZodType>(value: Value) {
  const isObject = (raw: unknown): raw is object => typeof raw === "object" && raw !== null && !Array.isArray(raw);
  const entries = z.map(z.string(), value, "expected an object");
  return z.preprocess((raw) => (isObject(raw) ? new Map(Object.entries(raw)) : raw), entries);
}

/** The format has no flags: true and false are 1 and 0. */
const values = table(z.unknown().transform(asPlainNumber));

const leaf = z.strictObject({
  kind: z.enum(["action", "condition"]),
  returns: z.array(z.enum(["SUCCESS", "FAILURE", "RUNNING"])).min(1),
  inputs: z.array(z.string()).default([]),
  outputs: values.prefault({}),
});

const step = z.union(
  [
    z.enum(["tick", "tick_once", "halt"]),
    z.strictObject({ set: values }),
    z.strictObject({ advance_ms: z.number().min(0) }),
  ],
  'expected "tick", "tick_once", "halt", {"set": {...}} or {"advance_ms": N}',
);

const expectedStep = z.strictObject({
  status: z.enum(["SUCCESS", "FAILURE", "RUNNING", "SKIPPED"]).optional(),
  events: z.array(z.string()).optional(),
  blackboard: values.optional(),
  error: z.literal(true).optional(),
});

const testCase = z.object({
  name: z.string(),
  family: z.string().optional(),
  xml: z.string(),
  leaves: table(leaf).prefault({}),
  blackboard: values.prefault({}),
  enums: table(z.int()).prefault({}),
  steps: z.array(step).default([]),
  expect: z.union([z.literal("load_error"), z.array(expectedStep)]).optional(),
});

export type ScriptedLeaf = z.output<typeof leaf>;
export type Step = z.output<typeof step>;
export type ExpectedStep = z.output<typeof expectedStep>;
/** A tree, what to do with it, and perhaps what must happen. */
export type Case = z.output<typeof testCase>;

/** A file of cases that cannot be read. The message starts with the place. */
export class CaseFileError extends Error {}

/** Reads one case per line, or one JSON document that holds a case or a list of them. */
export function parseCases(text: string, file: string): Case[] {
  const cases = splitCases(text, file).map(({ place, json }) => {
    // A case may carry notes of its own, but one with "expects" would only be recorded, and could never fail.
    for (const key of Object.keys(Object(json)).filter((each) => !Object.hasOwn(testCase.shape, each))) {
      const fix = didYouMean(key, Object.keys(testCase.shape));
      if (fix) throw new CaseFileError(`${place}: unknown key "${key}": ${fix}`);
    }
    const parsed = testCase.safeParse(json);
    if (parsed.success) return parsed.data;
    throw new CaseFileError(`${place}: ${parsed.error.issues.map(describeIssue).join("; ")}`);
  });
  if (cases.length === 0) throw new CaseFileError(`${file}: it holds no cases`);
  return cases;
}

function splitCases(text: string, file: string): { place: string; json: unknown }[] {
  const lines = text.split(/\r\n?|\n/).map((line, index) => ({ place: `${file}:${index + 1}`, line: line.trim() }));
  const filled = lines.filter(({ line }) => line !== "");
  const opensDocument = /^\[|[{[,]$/.test(filled[0]?.line ?? "");
  if (!opensDocument) {
    return filled.map(({ place, line }) => ({ place, json: parseJson(line, place, "Write one whole case a line") }));
  }
  const documents = [parseJson(text, file, "Put several cases in one list, or write one a line")].flat();
  return documents.map((json, index) => ({ place: `${file}: case ${index + 1}`, json }));
}

function parseJson(text: string, place: string, fix: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new CaseFileError(`${place}: not JSON (${(error as Error).message}). ${fix}`);
  }
}

function describeIssue(issue: z.core.$ZodIssue): string {
  // Of a union's branches, the one that got furthest into the value is the one that the user meant.
  const inner = issue.code === "invalid_union" ? issue.errors.flat().find(({ path }) => path.length > 0) : undefined;
  if (inner) return describeIssue({ ...inner, path: [...issue.path, ...inner.path] });
  return issue.path.length > 0 ? `${z.core.toDotPath(issue.path)}: ${issue.message}` : issue.message;
}
