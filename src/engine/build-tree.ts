import type { Blackboard } from "./blackboard.js";
import { builtinManifests } from "./builtins.js";
import type { Clock } from "./clock.js";
import type { NodeManifest } from "./manifest.js";
import { NodeSetup, type TreeContext } from "./node-setup.js";
import { subtreeBlackboard, subtreeWiring } from "./subtree-scope.js";
import { Tree } from "./tree.js";
import type { TreeNode } from "./tree-node.js";
import type { BehaviorSpec, NodeSpec, TreeFormat, TreeSpec } from "./tree-spec.js";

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
  const context: TreeContext = { clock: options.clock, enums, observer: undefined, wakeUp: false, rounds: 0 };
  const nodes: TreeNode[] = [];
  const scopes = new Map<TreeNode, Blackboard>();

  function behavior(id: string): BehaviorSpec {
    const found = spec.trees.get(id);
    if (!found) throw new Error(`There is no tree with the ID "${id}"`);
    return found;
  }

  function build(node: NodeSpec, format: TreeFormat, blackboard: Blackboard): TreeNode {
    const manifest = extra.get(node.id) ?? builtinManifests(format).get(node.id);
    if (!manifest) throw new Error(`Nothing implements the node "${node.id}"`);
    // A parent is made after its children but numbered before them.
    const uid = nodes.push(undefined as never);
    let scope = blackboard;
    let children = NO_CHILDREN;
    if (node.calls !== undefined) {
      const callee = behavior(node.calls);
      scope = subtreeBlackboard(subtreeWiring(node, format, callee), format, blackboard);
      children = [build(callee.root, callee.format, scope)];
    } else if (node.children.length > 0) {
      children = node.children.map((child) => build(child, format, blackboard));
    }
    const built = manifest.create(new NodeSetup(uid, node, manifest, format, blackboard, children, context));
    nodes[uid - 1] = built;
    if (scope !== blackboard) scopes.set(built, scope);
    return built;
  }

  const main = behavior(options.treeId);
  build(main.root, main.format, options.blackboard);
  return new Tree(nodes, options.blackboard, scopes);
}

const NO_CHILDREN: readonly TreeNode[] = [];
