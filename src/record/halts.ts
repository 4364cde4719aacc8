import type { NodeState } from "../engine/status.js";
import type { StatusChange } from "../runtime/events.js";
import type { IndexedNode } from "./tree-index.js";

export interface Halt {
  /** A leaf that was running. */
  readonly node: string;
  /** The ancestor that decided it. Null if the whole run was stopped. */
  readonly by: string | null;
  /** What another child of that ancestor had just done. */
  readonly after: { readonly node: string; readonly status: NodeState } | null;
}

/** Who halted whom in one batch of changes. A halt makes a branch IDLE from its leaves up, and the next node up did it. */
export function findHalts(changes: readonly StatusChange[], nodes: ReadonlyMap<number, IndexedNode>): Halt[] {
  const halts: Halt[] = [];
  const latestNews = new Map<IndexedNode | undefined, StatusChange>();
  const climbing: { leaf: IndexedNode; top: IndexedNode }[] = [];

  function settle(): void {
    for (const { leaf, top } of climbing.splice(0)) {
      const news = latestNews.get(top.parent);
      const after = news && news.uid !== top.uid ? { node: news.node, status: news.status } : null;
      halts.push({ node: leaf.path, by: top.parent?.path ?? null, after });
    }
  }

  for (const change of changes) {
    const node = nodes.get(change.uid);
    if (node === undefined) continue;
    if (change.status !== "IDLE") {
      settle();
      latestNews.set(node.parent, change);
    } else if (change.previous === "RUNNING") {
      for (const halt of climbing) if (halt.top.parent === node) halt.top = node;
      if (node.children.length === 0) climbing.push({ leaf: node, top: node });
    }
  }
  settle();
  return halts;
}
