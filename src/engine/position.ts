import type { Blackboard, EntryState } from "./blackboard.js";
import { copyData, copyInto } from "./copy-data.js";
import type { NodeState } from "./status.js";
import type { Tree } from "./tree.js";
import type { TreeNode } from "./tree-node.js";

interface NodePosition {
  readonly uid: number;
  readonly state: NodeState;
  readonly memory?: Readonly<Record<string, unknown>>;
  readonly endedInPause?: TreeNode["endedInPause"];
}

export interface EntryPosition extends EntryState {
  /** The uid of the SubTree node whose blackboard holds the key, or 0 for the root's. */
  readonly scope: number;
  readonly key: string;
}

/** Where a tree stands between two ticks, as plain data. */
export interface TreePosition {
  readonly clockMs: number;
  /** Those that are not IDLE, or have a memory. */
  readonly nodes: readonly NodePosition[];
  readonly entries: readonly EntryPosition[];
}

/** A copy, but for the blackboards' values, which nothing changes in place. */
export function takePosition(tree: Tree): TreePosition {
  const nodes: NodePosition[] = [];
  for (const { uid, state, memory, endedInPause } of tree.nodes) {
    if (memory === undefined && state === "IDLE") continue;
    nodes.push({ uid, state, memory: copyData(memory as NodePosition["memory"]), endedInPause });
  }
  const entries = [...tree.blackboards()].flatMap(([scope, blackboard]) => takeEntries(blackboard, scope));
  return { clockMs: tree.root.slot.context.clock.nowMs, nodes, entries };
}

export function takeEntries(blackboard: Blackboard, scope: number): EntryPosition[] {
  return Array.from(blackboard.ownEntries, ([key, { value, writes, exists, isReal }]) => ({
    scope,
    key,
    value,
    writes,
    exists,
    isReal,
  }));
}

/**
 * Puts a position into a fresh build of the tree that it was taken from, whose clock stands at `clockMs`. No observer
 * hears of it. The tree is then as after a pause: each node's `onResume` comes before the next tick.
 */
export function restorePosition(tree: Tree, position: TreePosition): void {
  for (const { uid, state, memory, endedInPause } of position.nodes) {
    const node = tree.nodes[uid - 1];
    if (node === undefined) throw new Error(`the tree has no node ${uid}`);
    node.slot.state = state;
    if (endedInPause !== undefined) node.endedInPause = endedInPause;
    if (node.memory !== undefined && memory !== undefined) copyInto(node.memory, memory);
  }
  const blackboards = new Map(tree.blackboards());
  for (const entry of position.entries) blackboards.get(entry.scope)?.restore(entry.key, entry);
}
