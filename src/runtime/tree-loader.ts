import { suggestTree } from "../check/check-calls.js";
import { keysRead } from "../check/key-flow.js";
import { loadSpec } from "../check/load-spec.js";
import { Blackboard } from "../engine/blackboard.js";
import { buildTree } from "../engine/build-tree.js";
import { Clock } from "../engine/clock.js";
import { messageOf } from "../engine/thrown.js";
import type { Tree } from "../engine/tree.js";
import type { NodeSetup, TreeNode } from "../engine/tree-node.js";
import type { TreeSpec } from "../engine/tree-spec.js";
import type { LeafDefinition } from "../nodes/define-leaf.js";
import type { Transport } from "../ros/transport.js";
import { type Diagnostic, formatDiagnostic, quoted } from "../xml/diagnostic.js";
import type { TreeFiles } from "../xml/tree-files.js";
import { type TreeSearch, treeSearch } from "../xml/tree-search.js";
import type { Emit, NodeOutline } from "./events.js";
import { LoadError } from "./load-error.js";
import type { Parameters } from "./parameters.js";
import type { Needs, RosLink } from "./ros-link.js";

/** What `~/goal_pose` and Nav2's navigators put on the blackboard before a run. */
export const SUPPLIED_KEYS = ["goal", "goals"];

/** Gives every leaf type. It is asked at each load, so that a reload also reads the leaf files again. */
export type LeafSource = (world: { readonly files: TreeFiles; readonly describe: Transport["describe"] }) => {
  readonly leaves: readonly LeafDefinition[];
  readonly diagnostics: readonly Diagnostic[];
};

/** One reading of a document, with all that it takes to make its trees again. */
export interface TreeSource {
  /** Counted from 1. */
  readonly number: number;
  /** A file or, as in Nav2, the ID of a tree in `bt_search_directories`. */
  readonly name: string;
  /** The tree to load in place of the document's main one. */
  readonly mainTree?: string | undefined;
  /** Keys that come from outside the tree. */
  readonly knownKeys: readonly string[];
  /** Loading adds each file that it reads, and the steady time at which it made each tree. */
  readonly texts: Map<string, string>;
  readonly loadedMs: Map<string, number>;
}

/** A checked tree whose endpoints are open. */
export interface CheckedTree {
  /** What it was asked for by: its file, or its ID. */
  readonly name: string;
  readonly source: TreeSource;
  readonly file: string;
  readonly treeId: string;
  readonly root: NodeOutline;
  readonly needs: Needs;
  /** On the steady clock. */
  readonly loadedMs: number;
  /** The keys of the root blackboard that it reads. */
  readonly reads: ReadonlySet<string>;
  /** Makes its nodes, with fresh state. */
  build(blackboard: Blackboard, clock: Clock): Tree;
  /** Another tree of the same document, as that stood when it was read. Throws a `LoadError`. */
  sibling(treeId: string): CheckedTree;
}

/** The outcome of each check so far, for a caller that loads the same files with the same leaves again and again. */
export type CheckedFiles = Map<string, ReturnType<typeof loadSpec> & { reads?: ReadonlySet<string> }>;

export interface LoaderOptions {
  readonly link: RosLink;
  readonly parameters: Parameters;
  readonly files: TreeFiles;
  readonly leaves: LeafSource;
  readonly emit: Emit;
  readonly checked?: CheckedFiles | undefined;
}

/** Reads a document and loads its main tree. Throws a `LoadError`. */
export function loadTreeFile(source: TreeSource, options: LoaderOptions): CheckedTree {
  const { link, parameters, emit } = options;
  const { name, knownKeys } = source;
  const { enums } = parameters;
  const files = remembering(options.files, source.texts);
  const folders = parameters.bt_search_directories;
  const search = folders.length > 0 ? treeSearch(folders, files) : undefined;
  const { file, id } = locate(name, files, search);
  const declared = attempt(() => options.leaves({ files, describe: (type) => link.describe(type) }));
  const models = declared.leaves;
  const manifests = models.map((leaf) =>
    Object.assign({}, leaf, { create: (setup: NodeSetup) => leaf.create(setup, link) }),
  );
  const siblings = new Map<string, CheckedTree | LoadError>();

  function accept(diagnostics: readonly Diagnostic[]): void {
    const report = diagnostics.map(formatDiagnostic);
    if (diagnostics.some(({ severity }) => severity === "error")) throw new LoadError(report.join("\n"));
    for (const message of report) emit({ kind: "log", level: "warn", message });
  }

  function load(mainTree: string | undefined): CheckedTree {
    const text = attempt(() => files.read(file));
    const key = `${mainTree} ${file}`;
    const checked: NonNullable<ReturnType<CheckedFiles["get"]>> =
      options.checked?.get(key) ??
      loadSpec(text, {
        file,
        files,
        search,
        models,
        mainTree,
        knownKeys,
        enums: Object.keys(enums),
        format: parameters.tree_format,
      });
    options.checked?.set(key, checked);
    const { spec, diagnostics } = checked;
    accept(diagnostics);
    if (spec === undefined) throw new LoadError(`${file} has no tree to run`);
    const treeId = spec.mainTree;
    const build = (blackboard: Blackboard, clock: Clock): Tree =>
      buildTree(spec, { treeId, manifests, blackboard, clock, enums });
    // A trial build opens every endpoint, so that a missing type shows now rather than on some later tick.
    const [trial, needs] = attempt(() => link.collectNeeds(() => build(new Blackboard(), new Clock())));
    checked.reads ??= keysRead(spec, treeId, models);
    const { reads } = checked;
    const sibling = (id: string): CheckedTree => loadSibling(id, spec);
    const loadedMs = source.loadedMs.get(treeId) ?? link.steadyMs;
    source.loadedMs.set(treeId, loadedMs);
    const loaded = {
      name,
      source,
      file,
      treeId,
      root: outline(trial.root),
      needs,
      loadedMs,
      reads,
      build,
      sibling,
    };
    siblings.set(treeId, loaded);
    return loaded;
  }

  /** Anyone can ask for any name, as often as they like, so each tree is checked once and a missing one never. */
  function loadSibling(id: string, { trees }: TreeSpec): CheckedTree {
    if (!trees.has(id))
      throw new LoadError(`${file}: the tree ${quoted(id)} does not exist: ${suggestTree(id, new Set(trees.keys()))}`);
    const known = siblings.get(id);
    if (known instanceof LoadError) throw known;
    try {
      return known ?? load(id);
    } catch (error) {
      if (error instanceof LoadError) siblings.set(id, error);
      throw error;
    }
  }

  accept(declared.diagnostics);
  return load(source.mainTree ?? id);
}

/** A file of that name wins over an ID. */
function locate(name: string, files: TreeFiles, search: TreeSearch | undefined): { file: string; id?: string } {
  if (search === undefined || name.endsWith(".xml")) return { file: name };
  try {
    files.read(name);
    return { file: name };
  } catch (error) {
    const found = search(name);
    if ("problem" in found) throw new LoadError(`${messageOf(error)}. ${found.problem}`);
    return { file: found.file, id: name };
  }
}

function attempt<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new LoadError(messageOf(error), { cause: error });
  }
}

/** Reads each file once. */
export function remembering(files: TreeFiles, texts = new Map<string, string>()): TreeFiles {
  return {
    read(path) {
      const text = texts.get(path) ?? files.read(path);
      texts.set(path, text);
      return text;
    },
    packageShare: (name) => files.packageShare(name),
    list: (folder) => files.list?.(folder) ?? [],
  };
}

function outline({ uid, id, name, path, kind, spec, children }: TreeNode): NodeOutline {
  const ports = spec.attributes
    .filter((attribute) => attribute.name !== "name")
    .map(({ name, value }) => [name, value]);
  return {
    uid,
    id: spec.calls ?? id,
    name,
    path,
    kind,
    ports: Object.fromEntries(ports),
    children: children.map(outline),
  };
}
