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
  readonly children: readonly DrawnNode[];
}
