import { descendants } from "../../render/drawn-node.js";
import { labelNodes } from "../../render/labels.js";
import type { Standing } from "../../render/standing.js";
import { RecentMap } from "../../ros/recent-map.js";
import type { NodeOutline } from "../../runtime/events.js";
import {
  type Frame,
  LINES_KEPT,
  type Line,
  type ListedRun,
  type NodeView,
  RUNS_KEPT,
  SPANS_KEPT,
  type Span,
  type TreeView,
} from "../frame.js";

/** The frames so far, added up. */
export class Scene {
  /** The newest frame, with the sections of earlier ones that it left out. */
  latest: Frame = { isWhole: true, run: null, tick: 0, stamp: 0, timeS: 0, wallMs: 0, nodes: [], spans: [], lines: [] };
  /** The same object for as long as the tree is the same, through reconnections and seeks. */
  tree: TreeView | undefined;
  /** Then each time on the page is a link to that moment. */
  isRecording = false;
  /** In document order. */
  readonly outlines = new Map<number, NodeOutline>();
  readonly byPath = new Map<string, NodeOutline>();
  readonly parents = new Map<NodeOutline, NodeOutline>();
  /** A node that has never run may be missing. */
  readonly nodes = new Map<number, NodeView>();
  readonly spans = new RecentMap<number, Span>(SPANS_KEPT);
  lines: readonly Line[] = [];
  /** By their numbers, oldest first. */
  readonly runs = new Map<number, ListedRun>();
  #labels = new Map<NodeOutline, string>();

  add(frame: Frame): void {
    if (frame.isWhole || frame.tree) {
      this.nodes.clear();
      this.spans.clear();
    }
    if (frame.tree && JSON.stringify(frame.tree) !== JSON.stringify(this.tree)) this.#index(frame.tree);
    this.latest = frame.isWhole ? frame : { ...this.latest, ...frame };
    this.lines = [...(frame.isWhole ? [] : this.lines), ...frame.lines].slice(-LINES_KEPT);
    for (const node of frame.nodes) this.nodes.set(node.uid, node);
    for (const span of frame.spans) this.spans.set(span.id, span);
  }

  addRuns(runs: readonly ListedRun[]): void {
    for (const run of runs) {
      this.runs.set(run.number, run);
      this.runs.delete(run.number - RUNS_KEPT);
    }
  }

  standing({ uid }: NodeOutline): Standing {
    // In a gap at the start no tree is known yet, and the one from a later frame is still drawn.
    if (this.latest.status?.state === "not recorded") return "not recorded";
    return this.nodes.get(uid)?.standing ?? "never tried";
  }

  label(node: NodeOutline): string {
    return this.#labels.get(node) ?? node.name;
  }

  /** Nearest first. */
  ancestors(node: NodeOutline): NodeOutline[] {
    const parent = this.parents.get(node);
    return parent ? [parent, ...this.ancestors(parent)] : [];
  }

  #index(tree: TreeView): void {
    this.tree = tree;
    for (const map of [this.outlines, this.byPath, this.parents]) map.clear();
    for (const node of descendants(tree.root)) {
      this.outlines.set(node.uid, node);
      this.byPath.set(node.path, node);
      for (const child of node.children) this.parents.set(child, node);
    }
    this.#labels = labelNodes([...this.outlines.values()], (node) => this.ancestors(node));
  }
}
