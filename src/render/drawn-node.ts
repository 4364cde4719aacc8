import type { NodeKind } from "../engine/manifest.js";

/** All that a drawing needs of a tree. Plain JSON, so that it can be sent to a browser. */
export interface DrawnNode {
  readonly uid: number;
  /** The node type, or for a subtree the tree that it calls. */
  readonly id: string;
  /** Equal to `id` for a node without a name of its own. */
  readonly name: string;
  readonly kind: NodeKind;
  /** Attribute text by name, guards and post scripts included. */
  readonly ports: Readonly<Record<string, string>>;
  /** A last line in the box. A page rewrites it as the tree runs, with at most this many characters. */
  readonly status?: string;
  /** A colour in place of that of its kind. */
  readonly fill?: string;
  readonly children: readonly DrawnNode[];
}

/** A node and all below it, parents first. */
export function descendants<Node extends { readonly children: readonly Node[] }>(root: Node): Node[] {
  const nodes: Node[] = [];
  function visit(node: Node): void {
    nodes.push(node);
    node.children.forEach(visit);
  }
  visit(root);
  return nodes;
}
