import type { TreeNode } from "./tree-node.js";

const paths = new WeakMap<TreeNode, string>();

/** The names from the root down to the node. A name that repeats among siblings gets `#2`, `#3` and so on. */
export function pathOf(node: TreeNode): string {
  if (!paths.has(node)) {
    const { parent } = node;
    nameSiblings(parent ? `${pathOf(parent)}/` : "", parent?.children ?? [node]);
  }
  return paths.get(node) as string;
}

function nameSiblings(prefix: string, siblings: readonly TreeNode[]): void {
  const seen = new Map<string, number>();
  for (const sibling of siblings) {
    // With the two marks kept out of names, no two paths can be the same.
    const name = sibling.name.replace(/[/#]/g, "_");
    const count = (seen.get(name) ?? 0) + 1;
    seen.set(name, count);
    paths.set(sibling, prefix + (count === 1 ? name : `${name}#${count}`));
  }
}
