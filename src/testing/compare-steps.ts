import type { TickResult } from "../engine/status.js";
import type { ExpectedStep } from "./cases.js";

export interface RecordedStep {
  readonly status?: TickResult;
  readonly events?: readonly string[];
  readonly blackboard?: Readonly<Record<string, unknown>>;
  readonly error?: true;
}

/** What happened, in the form of a case's `expect`. */
export type Recording = "load_error" | readonly RecordedStep[];

const TOLERANCE = 1e-9;

/** Where a recording first departs from what was expected. A field that an expected step leaves out is not compared. */
export function firstDifference(
  expected: "load_error" | readonly ExpectedStep[],
  actual: Recording,
): string | undefined {
  if (expected === "load_error") return actual === "load_error" ? undefined : "expected a load error, but it loaded";
  if (actual === "load_error") return "the tree did not load";
  for (const [index, recorded] of actual.entries()) {
    const wanted = expected[index];
    const difference = wanted && stepDifference(wanted, recorded);
    if (difference) return `step ${index + 1}: ${difference}`;
  }
  if (expected.length === actual.length) return undefined;
  return `"expect" has ${expected.length} entries, but ${actual.length} steps ran`;
}

function stepDifference(expected: ExpectedStep, actual: RecordedStep): string | undefined {
  if (expected.error) return actual.error ? undefined : "expected an error, but there was none";
  if (actual.error) return "an error was raised";
  const pairs: [string, unknown, unknown][] = [];
  if (expected.status) pairs.push(["status", expected.status, actual.status]);
  if (expected.events) pairs.push(["events", expected.events, actual.events]);
  if (expected.blackboard) {
    const values = new Map(Object.entries(actual.blackboard ?? {}));
    for (const key of new Set([...expected.blackboard.keys(), ...values.keys()])) {
      pairs.push([`key "${key}"`, expected.blackboard.get(key), values.get(key)]);
    }
  }
  const mismatch = pairs.find(([, wanted, got]) => !same(wanted, got));
  if (!mismatch) return undefined;
  const [wanted, got] = mismatch.slice(1).map((value) => JSON.stringify(value) ?? "nothing");
  return `${mismatch[0]}: expected ${wanted}, got ${got}`;
}

function same(a: unknown, b: unknown): boolean {
  if (typeof a === "number" && typeof b === "number") return Math.abs(a - b) <= TOLERANCE;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return a === b;
  const fields = new Map(Object.entries(b));
  const pairs = Object.entries(a);
  return pairs.length === fields.size && pairs.every(([key, value]) => same(value, fields.get(key)));
}
