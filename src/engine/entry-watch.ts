import type { Entry } from "./blackboard.js";
import type { NodeSetup } from "./tree-node.js";

/** Tells whether the key that a node's `entry` port names has been written since the node last looked. */
export class EntryWatch {
  readonly #entry: Entry;
  #seenWrites = 0;

  constructor(setup: NodeSetup) {
    const { entry, text } = setup.input("entry").binding;
    this.#entry = entry ?? setup.blackboard.entry(text ?? "");
  }

  takeUpdate(): boolean {
    const { exists, writes } = this.#entry;
    if (!exists || writes === this.#seenWrites) return false;
    this.#seenWrites = writes;
    return true;
  }
}
