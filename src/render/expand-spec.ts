import type { NodeKind } from "../engine/manifest.js";
import type { BehaviorSpec, NodeSpec, TreeFormat, TreeSpec } from "../engine/tree-spec.js";
import type { DrawnNode } from "./drawn-node.js";

/**
 * A tree with its subtrees in place, numbered as a built tree is. It must be free of circles and within the limits.
 * The kind of a node that `kindOf` does not know is taken from its number of children.
 */
export function expandSpec(
  spec: TreeSpec,
  tree: BehaviorSpec,
  kindOf: (id: string, format: TreeFormat) => NodeKind | undefined,
): DrawnNode {
  let count = 0;
  function expand(node: NodeSpec, format: TreeFormat): DrawnNode {
    const uid = ++count;
    const id = node.calls ?? node.id;
    const callee = node.calls === undefined ? undefined : spec.trees.get(node.calls);
    const children = callee
      ? [expand(callee.root, callee.format)]
      : node.children.map((child) => expand(child, format));
    const kind = kindOf(node.id, format) ?? (["action", "decorator"] as const)[children.length] ?? "control";
    const { name, ...ports } = Object.fromEntries(node.attributes.map(({ name, value }) => [name, value]));
    return { uid, id, name: name || id, kind, ports, children };
  }
  return expand(tree.root, tree.format);
}
