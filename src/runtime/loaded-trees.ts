import { isSameData } from "../engine/values.js";
import { RecentMap } from "../ros/recent-map.js";
import type { TreeFiles } from "../xml/tree-files.js";
import { FailedLoads } from "./failed-loads.js";
import { type CheckedTree, type LoaderOptions, loadTreeFile, type TreeSource } from "./tree-loader.js";

/** The subscriptions, services and shared state of a tree outlive it, so a checkpoint holds those out of use too. */
const SOURCES_REMEMBERED = 16;

/** A `TreeSource` in a checkpoint. It has no `name` if that is the parameter `tree`, which a replay may replace. */
export interface SavedSource extends Omit<TreeSource, "name" | "texts" | "loadedMs"> {
  readonly name?: string | undefined;
  readonly texts: readonly (readonly [string, string])[];
  readonly loadedMs: readonly (readonly [string, number])[];
}

/** A tree in a checkpoint: the number of its source, and its ID unless it is that source's main tree. */
export interface SavedTree {
  readonly source: number;
  readonly treeId?: string | undefined;
}

/** Loads trees, and loads them again from a checkpoint as they then were, whatever has become of their files. */
export class LoadedTrees {
  readonly #options: LoaderOptions;
  readonly #failed: FailedLoads;
  readonly #recent = new RecentMap<string, TreeSource>(SOURCES_REMEMBERED);
  readonly #referredTo = new Set<TreeSource>();
  readonly #restored = new Map<number, CheckedTree>();
  #count = 0;

  constructor(options: LoaderOptions) {
    this.#options = options;
    this.#failed = new FailedLoads(options.files);
  }

  /** Throws a `LoadError`. */
  load(name: string, mainTree: string | undefined, knownKeys: readonly string[]): CheckedTree {
    const key = `${mainTree} ${name}`;
    const source = { number: ++this.#count, name, mainTree, knownKeys, texts: new Map(), loadedMs: new Map() };
    const load = (files: TreeFiles): CheckedTree => loadTreeFile(source, { ...this.#options, files });
    const tree = this.#failed.attempt(key, this.#options.link.steadyMs, load);
    const before = this.#recent.get(key);
    this.#recent.set(key, source);
    // The same files open the same topics, whose first messages have had their time.
    const loadedMs = before && isSameData([...before.texts], [...source.texts]) && before.loadedMs.get(tree.treeId);
    if (typeof loadedMs !== "number") return tree;
    source.loadedMs.set(tree.treeId, loadedMs);
    return Object.assign(tree, { loadedMs });
  }

  refer({ source, treeId }: CheckedTree): SavedTree {
    this.#referredTo.add(source);
    const [mainId] = source.loadedMs.keys();
    return { source: source.number, treeId: treeId === mainId ? undefined : treeId };
  }

  find({ source, treeId }: SavedTree): CheckedTree {
    const main = this.#restored.get(source) as CheckedTree;
    return treeId === undefined ? main : main.sibling(treeId);
  }

  /** Call it after everything that may `refer` to a tree has been saved. */
  save(): SavedSource[] {
    const sources = [...new Set([...this.#recent.values(), ...this.#referredTo])];
    this.#referredTo.clear();
    return sources
      .sort((a, b) => a.number - b.number)
      .map(({ name, texts, loadedMs, ...source }) => ({
        ...source,
        name: name === this.#options.parameters.tree ? undefined : name,
        texts: [...texts],
        loadedMs: [...loadedMs],
      }));
  }

  /** Throws a `LoadError`. */
  restore(sources: readonly SavedSource[]): void {
    for (const { name = this.#options.parameters.tree, texts, loadedMs, ...saved } of sources) {
      const source = { ...saved, name, texts: new Map(texts), loadedMs: new Map(loadedMs) };
      const main = loadTreeFile(source, this.#options);
      for (const [treeId] of loadedMs.slice(1)) main.sibling(treeId);
      this.#restored.set(source.number, main);
    }
  }
}
