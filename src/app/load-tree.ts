import { loadSpec } from "../check/load-spec.js";
import { Blackboard } from "../engine/blackboard.js";
import { buildTree } from "../engine/build-tree.js";
import { Clock } from "../engine/clock.js";
import { FailureCauses, failureAt } from "../engine/failure-cause.js";
import type { NodeManifest } from "../engine/manifest.js";
import type { TickResult } from "../engine/status.js";
import type { TreeNode } from "../engine/tree-node.js";
import type { LeafDefinition } from "../nodes/define-leaf.js";
import type { Failure, StatusChange } from "../runtime/events.js";
import { type Diagnostic, formatDiagnostic } from "../xml/diagnostic.js";
import type { TreeFiles } from "../xml/tree-files.js";
import { hostWithoutRos } from "./host-without-ros.js";

export interface LoadTreeOptions {
  /** Initial values of the root blackboard. */
  readonly blackboard?: Readonly<Record<string, unknown>>;
  /** Your own leaves, decorators and controls, if they open no ROS endpoint. */
  readonly leaves?: readonly LeafDefinition[];
  /** Overrides `main_tree_to_execute`. */
  readonly mainTree?: string;
  /** Overrides `BTCPP_format`. A file that has none is version 3. */
  readonly format?: 3 | 4;
  /** Names that scripts read as numbers. */
  readonly enums?: Readonly<Record<string, number>>;
  /** The time that timed nodes follow. By default, the process's steady clock. */
  readonly nowMs?: () => number;
  /** The name in diagnostics, and what includes are relative to. */
  readonly file?: string;
  /** Reads included files. Without it, an `<include>` is an error. */
  readonly files?: TreeFiles;
  /** Hears each change of a node's state, during the tick. `reason` comes with a failure that starts at that node. */
  readonly listener?: (change: StatusChange & { readonly reason?: Failure | undefined }) => void;
}

export interface LoadedTree {
  /** One tick of the root. After the tree finishes, the next tick starts it again. Throws a `TickError`. */
  tick(): TickResult;
  /** Halts every running node. */
  halt(): void;
  /** Why the last tick gave FAILURE. Null after any other result. */
  readonly reason: Failure | null;
  readonly blackboard: {
    /** Undefined for a key with no value. */
    get(key: string): unknown;
    set(key: string, value: unknown): void;
    has(key: string): boolean;
  };
}

/** A tree that cannot be loaded. The message holds every diagnostic, as `bt-bridge check` prints them. */
export class TreeLoadError extends Error {
  override readonly name = "TreeLoadError";

  constructor(readonly diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join("\n\n"));
  }
}

/** Checks and builds a tree, with no ROS. Throws a `TreeLoadError` if the XML has an error. */
export function loadTree(xml: string, options: LoadTreeOptions = {}): LoadedTree {
  if (typeof xml !== "string") throw new TypeError('loadTree takes XML as a string: read the file with "utf8"');
  const { blackboard: values = {}, leaves = [], enums = {}, nowMs = () => performance.now() } = options;
  const load = { ...options, models: leaves, knownKeys: Object.keys(values), enums: Object.keys(enums) };
  const { spec } = loadSpec(xml, { ...load, warnings: false });
  // Only a failed load pays for the warnings, which often explain its errors.
  if (spec === undefined) throw new TreeLoadError(loadSpec(xml, load).diagnostics);

  const blackboard = new Blackboard();
  // JavaScript cannot tell 1.0 from 1, so a script may give either a fraction.
  const set = (key: string, value: unknown): void => blackboard.entry(key).write(value, true);
  for (const [key, value] of Object.entries(values)) set(key, value);
  const clock = new Clock();
  const startMs = nowMs();
  const host = hostWithoutRos(() => startMs + clock.nowMs, leaves);
  const manifests = leaves.map((leaf): NodeManifest => ({ ...leaf, create: (setup) => leaf.create(setup, host) }));
  const tree = buildTree(spec, { treeId: spec.mainTree, manifests, blackboard, clock, enums });
  const { listener } = options;
  const causes = new FailureCauses<TreeNode>();
  let result: TickResult | undefined;
  tree.observe((node, previous, status) => {
    causes.observe(node, previous, status, node.slot.failure?.code);
    if (listener === undefined) return;
    const reason = status === "FAILURE" && causes.originOf(node) === node ? failureAt(node) : undefined;
    listener({ uid: node.uid, node: node.path, previous, status, reason });
  });
  return {
    get reason() {
      const origin = result === "FAILURE" && causes.originOf(tree.root);
      return origin ? failureAt(origin) : null;
    },
    blackboard: { get: (key) => blackboard.get(key), set, has: (key) => blackboard.has(key) },
    tick() {
      const elapsedMs = nowMs() - startMs - clock.nowMs;
      if (elapsedMs > 0) clock.advance(elapsedMs);
      result = undefined;
      result = tree.tick();
      return result;
    },
    halt: () => tree.halt(),
  };
}
