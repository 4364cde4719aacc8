import { loadSpec } from "../check/load-spec.js";
import { Blackboard } from "../engine/blackboard.js";
import { buildTree } from "../engine/build-tree.js";
import { Clock } from "../engine/clock.js";
import type { TickResult } from "../engine/status.js";
import { TickError } from "../engine/tick-error.js";
import type { Tree } from "../engine/tree.js";
import { asPlainNumber } from "../engine/values.js";
import { formatDiagnostic } from "../xml/diagnostic.js";
import type { Case, Step } from "./cases.js";
import { firstDifference, type RecordedStep, type Recording } from "./compare-steps.js";
import { scriptedLeaf } from "./scripted-leaf.js";

interface CaseResult {
  readonly name: string;
  /** Null for a case that expects nothing. */
  readonly ok: boolean | null;
  readonly actual: Recording;
  /** For a reader: the first difference, then the text of any error. */
  readonly notes: readonly string[];
}

/** Runs a case on a fresh tree, blackboard and clock. */
export function runCase(testCase: Case): CaseResult {
  const { name, expect } = testCase;
  const { actual, errors } = record(testCase);
  if (expect === undefined) return { name, ok: null, actual, notes: errors };
  const difference = firstDifference(expect, actual);
  return { name, ok: difference === undefined, actual, notes: difference ? [difference, ...errors] : errors };
}

function record({ xml, family, leaves, blackboard: initial, enums, steps }: Case): {
  actual: Recording;
  errors: string[];
} {
  const events: string[] = [];
  const manifests = [...leaves].map(([id, leaf]) => scriptedLeaf(id, leaf, (event) => events.push(event)));
  const format = family === undefined ? undefined : family === "v3" ? 3 : 4;
  const { spec, diagnostics } = loadSpec(xml, {
    file: "xml",
    format,
    models: manifests,
    enums: [...enums.keys()],
    warnings: false,
  });
  if (!spec) return { actual: "load_error", errors: diagnostics.map(formatDiagnostic) };

  const blackboard = new Blackboard();
  for (const [key, value] of initial) blackboard.set(key, value);
  const clock = new Clock();
  const options = { treeId: spec.mainTree, manifests, blackboard, clock, enums: Object.fromEntries(enums) };
  const tree = buildTree(spec, options);

  const actual: RecordedStep[] = [];
  try {
    for (const step of steps) {
      const status = takeStep(step, tree, clock);
      const values = Object.fromEntries(
        [...blackboard.entries()].map(([key, { value }]) => [key, asPlainNumber(value)]),
      );
      actual.push({ ...(status && { status }), events: events.splice(0), blackboard: values });
    }
  } catch (error) {
    if (!(error instanceof TickError)) throw error;
    return { actual: [...actual, { error: true }], errors: [`${error.node?.path}: ${error.message}`] };
  }
  return { actual, errors: [] };
}

function takeStep(step: Step, tree: Tree, clock: Clock): TickResult | undefined {
  if (step === "tick") return tree.tick();
  if (step === "tick_once") return tree.tickWithWakeUps();
  if (step === "halt") tree.halt();
  else if ("advance_ms" in step) clock.advance(step.advance_ms);
  else for (const [key, value] of step.set) tree.blackboard.set(key, value);
  return undefined;
}
