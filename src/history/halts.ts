import type { StatusChange } from "../runtime/events.js";
import { type History, type HistoryListener, type NodeRecord, note } from "./history.js";

/** Who halted whom in one batch of changes. A halt makes a branch IDLE from its leaves up, and the next node up did it. */
export function noteHalts(history: History, changes: readonly StatusChange[], listener: HistoryListener): void {
  /** What a child of each node did last. */
  const latest = new Map<NodeRecord | undefined, { node: NodeRecord; change: StatusChange }>();
  const climbing: { leaf: NodeRecord; top: NodeRecord }[] = [];

  function settle(): void {
    for (const { leaf, top } of climbing.splice(0)) {
      let guard = latest.get(top.parent);
      if (guard?.node === top) guard = undefined;
      const after = guard ? { node: guard.change.node, status: guard.change.status } : null;
      const halt = { node: leaf.outline.path, by: top.parent?.outline.path ?? null, after };
      note(history, listener, { kind: "halt", halt });
    }
  }

  for (const change of changes) {
    const node = history.nodes[change.uid - 1];
    if (node === undefined) continue;
    if (change.status !== "IDLE") {
      settle();
      latest.set(node.parent, { node, change });
    } else if (change.previous === "RUNNING") {
      for (const halt of climbing) if (halt.top.parent === node) halt.top = node;
      if (node.children.length === 0) climbing.push({ leaf: node, top: node });
    }
  }
  settle();
}
