import type { NodeOutline } from "../../runtime/events.js";

/** The main tree, or one use of a subtree. Groot2 sees each as a tree of its own, with a blackboard of its own. */
export interface Instance {
  readonly treeId: string;
  /** BehaviorTree.CPP's name for it, which is empty for the main tree. */
  readonly fullPath: string;
  /** The SubTree node that calls it. */
  readonly caller: NodeOutline | undefined;
  readonly root: NodeOutline;
  /** Its own nodes, without those of the subtrees that it calls. */
  readonly nodes: NodeOutline[];
}

/** The main tree first, then each subtree where it is used. */
export function instancesOf(treeId: string, root: NodeOutline): Instance[] {
  const main: Instance = { treeId, fullPath: "", caller: undefined, root, nodes: [] };
  const instances = new Map([["", main]]);

  function visit(node: NodeOutline, owner: Instance): void {
    owner.nodes.push(node);
    for (const child of node.children) visit(child, node.kind === "subtree" ? enter(node, child, owner) : owner);
  }

  function enter(caller: NodeOutline, root: NodeOutline, parent: Instance): Instance {
    const prefix = parent.fullPath === "" ? "" : `${parent.fullPath}/`;
    // A request joins names with ";". Groot2 finds a blackboard by its name, so no two may share one.
    const named = prefix + caller.name.replaceAll(";", "_");
    const isUsable = caller.name !== caller.id && named !== treeId && !instances.has(named);
    const fullPath = isUsable ? named : `${named}::${caller.uid}`;
    const instance: Instance = { treeId: caller.id, fullPath, caller, root, nodes: [] };
    instances.set(fullPath, instance);
    return instance;
  }

  visit(root, main);
  return [...instances.values()];
}
