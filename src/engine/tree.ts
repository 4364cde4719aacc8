import type { Blackboard, Entry } from "./blackboard.js";
import type { Observer, TreeContext } from "./node-setup.js";
import type { Slot } from "./slot.js";
import { isFinished, type TickResult } from "./status.js";
import type { TreeNode } from "./tree-node.js";

const MAX_PASSES = 100;

/** A built tree. Ticking and halting throw a TickError that names the node; the tree can be halted after one. */
export class Tree {
  readonly root: TreeNode;
  readonly blackboard: Blackboard;
  readonly #scopes: ReadonlyMap<Slot, Blackboard>;
  readonly #context: TreeContext;
  #nodes: readonly TreeNode[] | undefined;

  /** `scopes` holds the blackboard of each SubTree node that has its own. */
  constructor(root: Slot, scopes: ReadonlyMap<Slot, Blackboard>) {
    this.root = root.node;
    this.blackboard = root.scope.blackboard;
    this.#scopes = scopes;
    this.#context = root.context;
  }

  /** Every node, subtrees included, in document order: `nodes[uid - 1]`. */
  get nodes(): readonly TreeNode[] {
    this.#nodes ??= collect(this.root.slot, []);
    return this.#nodes;
  }

  /** Ticks the root exactly once. After it finishes, the next tick starts it again. */
  tick(): TickResult {
    return this.#tickRoot(1);
  }

  /** Ticks the root, and again while a node yields, up to 100 times. This is BehaviorTree.CPP's `tickOnce`. */
  tickWithWakeUps(): TickResult {
    return this.#tickRoot(MAX_PASSES);
  }

  /** Halts every node. If one throws, the rest are still halted, and the first error is thrown afterwards. */
  halt(): void {
    const errors: unknown[] = [];
    // The root comes twice, as in BehaviorTree.CPP, where `_onHalted` scripts can tell.
    for (const node of [this.root, ...this.nodes]) {
      try {
        node.halt();
      } catch (error) {
        errors.push(error);
      }
    }
    this.endWatchers();
    if (errors.length > 0) throw errors[0];
  }

  /** Ends the work that nodes keep up between their ticks. */
  endWatchers(): void {
    for (const watcher of this.#context.watchers) watcher.onTicksEnd();
  }

  /** Calls `observer` at every change of any node's state, for the life of the tree. */
  observe(observer: Observer): void {
    const earlier = this.#context.observer;
    this.#context.observer = earlier
      ? (node, previous, next) => {
          earlier(node, previous, next);
          observer(node, previous, next);
        }
      : observer;
  }

  /** Every entry with a value, once: the root's as `key`, and those private to a subtree as `path/key`. */
  *entries(): Generator<[key: string, entry: Entry]> {
    yield* this.blackboard.entries();
    for (const [{ node }, blackboard] of this.#scopes) {
      for (const [key, entry] of blackboard.entries()) yield [`${node.path}/${key}`, entry];
    }
  }

  /** Every blackboard, by the uid of the SubTree node that it belongs to. The root's has 0. */
  *blackboards(): Generator<[uid: number, blackboard: Blackboard]> {
    yield [0, this.blackboard];
    for (const [{ uid }, blackboard] of this.#scopes) yield [uid, blackboard];
  }

  #tickRoot(maxPasses: number): TickResult {
    const context = this.#context;
    const { slot } = this.root;
    context.rounds = 0;
    let result = this.#pass();
    for (let pass = 1; pass < maxPasses && result === "RUNNING" && context.wakeUp; pass++) {
      context.wakeUp = false;
      result = this.#pass();
    }
    if (isFinished(result)) slot.reset();
    else if (context.wakeUp) context.clock.wakeAt(context.clock.nowMs);
    if (result !== "RUNNING" && context.watchers.size > 0) this.endWatchers();
    return result;
  }

  #pass(): TickResult {
    const { watchers } = this.#context;
    if (watchers.size > 0) for (const watcher of watchers) watcher.beforePass();
    return this.root.slot.tick();
  }
}

function collect(slot: Slot, nodes: TreeNode[]): TreeNode[] {
  nodes.push(slot.node);
  for (const child of slot.children) collect(child, nodes);
  return nodes;
}
