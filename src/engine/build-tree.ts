import type { Blackboard } from "./blackboard.js";
import { builtinManifests } from "./builtins.js";
import type { Clock } from "./clock.js";
import type { NodeManifest } from "./manifest.js";
import type { Scope, TreeContext } from "./node-setup.js";
import { Slot } from "./slot.js";
import { subtreeBlackboard, subtreeWiring } from "./subtree-scope.js";
import { Tree } from "./tree.js";
import type { BehaviorSpec, NodeSpec, TreeSpec } from "./tree-spec.js";

export interface BuildOptions {
  readonly treeId: string;
  /** Node types beyond the built-in ones. They replace a built-in one with the same ID. */
  readonly manifests: readonly NodeManifest[];
  readonly blackboard: Blackboard;
  readonly clock: Clock;
  /** Names that scripts read as numbers. */
  readonly enums?: Readonly<Record<string, number>>;
}

/** Builds a tree with fresh node state. The spec must have passed `check`. */
export function buildTree(spec: TreeSpec, options: BuildOptions): Tree {
  const extra = new Map(options.manifests.map((manifest) => [manifest.id, manifest]));
  const enums = new Map(Object.entries(options.enums ?? {}));
  const context: TreeContext = {
    clock: options.clock,
    enums,
    observer: undefined,
    wakeUp: false,
    rounds: 0,
    isCleaningUp: false,
    watchers: new Set(),
  };
  const scopes = new Map<Slot, Blackboard>();
  let count = 0;

  function behavior(id: string): BehaviorSpec {
    const found = spec.trees.get(id);
    if (!found) throw new Error(`There is no tree with the ID "${id}"`);
    return found;
  }

  function build(node: NodeSpec, scope: Scope, parent: Slot | undefined): Slot {
    const { format, blackboard } = scope;
    const manifest = extra.get(node.id) ?? builtinManifests(format).get(node.id);
    if (!manifest) throw new Error(`Nothing implements the node "${node.id}"`);
    const slot = new Slot(++count, node, manifest, scope, parent);
    if (node.calls !== undefined) {
      const callee = behavior(node.calls);
      const inner = subtreeBlackboard(subtreeWiring(node, format, callee), format, blackboard);
      slot.children = [build(callee.root, { format: callee.format, blackboard: inner, context }, slot)];
      if (inner !== blackboard) scopes.set(slot, inner);
    } else if (node.children.length > 0) {
      slot.children = node.children.map((child) => build(child, scope, slot));
    }
    manifest.create(slot.setup);
    return slot;
  }

  const { root, format } = behavior(options.treeId);
  return new Tree(build(root, { format, blackboard: options.blackboard, context }, undefined), scopes);
}
