import type { StatusChange } from "../runtime/events.js";
import { type History, type HistoryListener, type NodeRecord, note } from "./history.js";

/** These halt a branch because of their own guard or condition, which is no child that could be named. */
const GUARDS_ITS_CHILD = /^(Precondition|BlackboardCheck\w+|Switch\d)$/;
/** These ask their earlier children again on every tick. */
const ASKS_AGAIN = /^(Reactive\w+|WhileDoElse)$/;

export function isHalt({ previous, status }: StatusChange): boolean {
  return status === "IDLE" && previous === "RUNNING";
}

/** Who halted whom in one batch of changes. A halt makes a branch IDLE from its leaves up, and the next node up did it. */
export function haltWatcher(
  history: History,
  listener: HistoryListener,
): { observe(node: NodeRecord, change: StatusChange): void; settle(): void } {
  /** What a child of each node did last. */
  const latest = new Map<NodeRecord | undefined, StatusChange>();
  const climbing: { leaf: NodeRecord; top: NodeRecord }[] = [];

  function settle(): void {
    for (const { leaf, top } of climbing.splice(0)) {
      const { parent } = top;
      const news = latest.get(parent);
      const after = news && news.uid !== top.uid ? { node: news.node, status: news.status } : null;
      const id = parent?.outline.id ?? "";
      const isGuard =
        GUARDS_ITS_CHILD.test(id) || (after !== null && ASKS_AGAIN.test(id)) || "_while" in top.outline.ports;
      const halt = { node: leaf.outline.path, by: parent?.outline.path ?? null, isGuard, after };
      note(history, listener, { kind: "halt", halt });
    }
  }

  function observe(node: NodeRecord, change: StatusChange): void {
    if (change.status !== "IDLE") {
      settle();
      latest.set(node.parent, change);
    } else if (isHalt(change)) {
      for (const halt of climbing) if (halt.top.parent === node) halt.top = node;
      if (node.children.length === 0) climbing.push({ leaf: node, top: node });
    }
  }

  return { observe, settle };
}
