import type { Port } from "./ports.js";
import type { NodeSetup, TreeNode } from "./tree-node.js";

export type NodeKind = "action" | "condition" | "control" | "decorator" | "subtree";

/** What `check`, the palette and the node reference know of a node type. */
export interface NodeModel {
  readonly id: string;
  readonly kind: NodeKind;
  readonly description: string;
  readonly ports: Readonly<Record<string, Port>>;
  /** The child counts that a control node can run with, where that is narrower than "one or more". */
  readonly childCount?: { readonly min: number; readonly max: number };
  /** Set on a built-in node that the first release lacked, so that users' own leaves and trees may have its ID. */
  readonly yieldsItsId?: true;
  /** Set on a leaf that fails when its topic is silent, so that inverting it is a mistake. */
  readonly readsTopic?: boolean;
  /** Set on a leaf that sends a goal, which it cannot do during a halt. */
  readonly sendsGoal?: boolean;
  /** Set on a leaf whose whole work is one call, so that it can guard a branch as a condition does. */
  readonly callsOnce?: true;
  /** Blackboard keys that the node reads without a port. */
  readonly impliedReads?: readonly string[];
  /** What `check` says wherever the node is used. */
  readonly warning?: string;
  /** Where a leaf that waits on a topic was surely meant to act once on each message. */
  readonly meantAsEvent?: "always" | "inLoop";
  /** Ports that are another name for a port. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** False on a leaf that must not start over after a pause, such as a payment. It then fails with `INTERRUPTED`. */
  readonly repeatable?: boolean;
  /** Set on a control that goes on with the same child after a halt. */
  readonly keepsPlace?: true;
  /** Set on a leaf that uses each message once. */
  readonly isEvent?: true;
  /** Set on a control that asks earlier children again while a later one runs, and halts it if one of them runs. */
  readonly reactive?: boolean;
}

/** A node type that can be built. */
export interface NodeManifest extends NodeModel {
  create(setup: NodeSetup): TreeNode;
}
