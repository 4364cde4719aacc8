import type { Entry } from "./blackboard.js";
import type { NodeSetup } from "./tree-node.js";

/** Tells whether the key that a node's `entry` port names has been written since the node last looked. */
export class EntryWatch {
  readonly #entry: Entry;
  readonly #memory: { seenWrites: number };

  constructor(setup: NodeSetup, memory: { seenWrites: number }) {
    const { entry, text } = setup.input("entry").binding;
    this.#entry = entry ?? setup.blackboard.entry(text ?? "");
    this.#memory = memory;
  }

  takeUpdate(): boolean {
    const { exists, writes } = this.#entry;
    if (!exists || writes === this.#memory.seenWrites) return false;
    this.#memory.seenWrites = writes;
    return true;
  }
}
