import type { NodeModel } from "../engine/manifest.js";
import type { TreeSpec } from "../engine/tree-spec.js";
import type { DeclaredModel } from "../xml/declared-models.js";
import type { Diagnostic } from "../xml/diagnostic.js";
import { readDocument } from "../xml/read-document.js";
import type { ReadOptions } from "../xml/read-files.js";
import { Report } from "../xml/report.js";
import { checkCalls, chooseMainTree } from "./check-calls.js";
import { checkNodes } from "./check-nodes.js";
import type { CheckContext } from "./context.js";
import { NodeTypes } from "./node-types.js";
import { warnOfHaltHandlers } from "./warn-of-halt-handler.js";
import { warnOfKeys } from "./warn-of-keys.js";
import { warnOfNodes } from "./warn-of-nodes.js";
import { warnOfStructure } from "./warn-of-structure.js";

export interface LoadOptions extends ReadOptions {
  /** Node types beyond the built-in ones. They replace a built-in one with the same ID. */
  readonly models?: readonly NodeModel[] | undefined;
  /** Overrides `main_tree_to_execute`. */
  readonly mainTree?: string | undefined;
  /** Keys of the root blackboard that the host supplies, so that reading them is no mistake. */
  readonly knownKeys?: readonly string[] | undefined;
  /** Names that scripts read as numbers. */
  readonly enums?: readonly string[] | undefined;
  /** False skips the search for warnings. */
  readonly warnings?: boolean | undefined;
}

export interface LoadResult {
  /** Undefined if there is any error. */
  readonly spec: (TreeSpec & { readonly mainTree: string }) | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export interface Inspection {
  /** What could be read, mistakes and all. Not for building. Undefined if the XML is broken or past a limit. */
  readonly spec: TreeSpec | undefined;
  readonly types: NodeTypes;
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Reads and checks a tree document in order to run it. Never throws for anything in the text.
 * Only the main tree and what it calls are safe to build: load again with `mainTree` to run another.
 */
export function loadSpec(text: string, options: LoadOptions = {}): LoadResult {
  const { spec, diagnostics } = readAndCheck(text, options, [], "run");
  if (spec?.mainTree === undefined || diagnostics.some(({ severity }) => severity === "error")) {
    return { spec: undefined, diagnostics };
  }
  return { spec: { trees: spec.trees, mainTree: spec.mainTree }, diagnostics };
}

/** As `loadSpec`, but a palette or a library of trees is fine, and so are nodes that a model only declares. */
export function inspectSpec(text: string, options: LoadOptions, palette: readonly DeclaredModel[] = []): Inspection {
  return readAndCheck(text, options, palette, "inspect");
}

/** A file that names no version is version 3, unless it has errors as that, and fewer as version 4. */
function readAndCheck(
  text: string,
  options: LoadOptions,
  palette: readonly DeclaredModel[],
  purpose: CheckContext["purpose"],
): Inspection {
  const first = readAsGiven(text, options, palette, purpose);
  if (!first.formatAssumed || countErrors(first) === 0) return first;
  const second = readAsGiven(text, { ...options, assumedFormat: 4 }, palette, purpose);
  return second.spec !== undefined && countErrors(second) < countErrors(first) ? second : first;
}

function countErrors({ diagnostics }: Inspection): number {
  return diagnostics.filter(({ severity }) => severity === "error").length;
}

function readAsGiven(
  text: string,
  options: LoadOptions,
  palette: readonly DeclaredModel[],
  purpose: CheckContext["purpose"],
): Inspection & { readonly formatAssumed: boolean } {
  const report = new Report({ warnings: options.warnings ?? true });
  const types = new NodeTypes(options.models ?? []);
  const { enums = [] } = options;
  let formatAssumed = false;
  const spec = report.attempt((): TreeSpec => {
    const read = readDocument(text, options, (id) => types.runnable(id, 3), report);
    const document = { ...read, models: [...palette, ...read.models] };
    formatAssumed = [...read.trees.values()].some((tree) => tree.formatAssumed);
    types.declare(document.models);
    const context = { document, types, report, purpose, enums };
    const mainTree = chooseMainTree(options.mainTree, context);
    const severities = checkCalls(mainTree, context);
    for (const [tree, severity] of severities) checkNodes({ ...context, tree, severity });
    if (report.wantsWarnings) {
      warnOfStructure(severities.keys(), context);
      warnOfNodes([...severities.keys()], context);
      warnOfHaltHandlers(severities.keys(), context);
      const ports = palette
        .filter(({ id, kind }) => kind === "subtree" && id === mainTree)
        .flatMap(({ ports }) => ports);
      warnOfKeys(mainTree, { keys: [...(options.knownKeys ?? []), ...ports.map(({ name }) => name)], enums }, context);
    }
    return { trees: document.trees, mainTree };
  });
  return { spec, types, diagnostics: report.diagnostics, formatAssumed };
}
