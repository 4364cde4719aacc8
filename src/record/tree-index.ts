import type { NodeOutline } from "../runtime/events.js";

export interface IndexedNode extends NodeOutline {
  readonly parent: IndexedNode | undefined;
}

/** The nodes of a tree by uid, in document order. */
export function indexTree(
  node: NodeOutline,
  parent?: IndexedNode,
  index = new Map<number, IndexedNode>(),
): Map<number, IndexedNode> {
  const indexed = { ...node, parent };
  index.set(node.uid, indexed);
  for (const child of node.children) indexTree(child, indexed, index);
  return index;
}
