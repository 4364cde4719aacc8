import { watchedEntryPort } from "../common-ports.js";
import { EntryWatch } from "../entry-watch.js";
import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { DecoratorNode, type NodeSetup } from "../tree-node.js";

/** Starts its child only when an entry has been written since the last start. */
class WhenUpdated extends DecoratorNode {
  readonly #watch: EntryWatch;
  readonly #otherwise: TickResult;
  override readonly memory = { seenWrites: 0, childIsRunning: false };

  constructor(setup: NodeSetup, otherwise: TickResult) {
    super(setup);
    this.#watch = new EntryWatch(setup, this.memory);
    this.#otherwise = otherwise;
  }

  protected override onTick(): TickResult {
    if (!this.memory.childIsRunning && !this.#watch.takeUpdate()) return this.#otherwise;
    const result = this.child.tick();
    this.memory.childIsRunning = result === "RUNNING";
    return result;
  }

  protected override onHalt(): void {
    this.memory.childIsRunning = false;
  }
}

export const skipUnlessUpdated: NodeManifest = {
  id: "SkipUnlessUpdated",
  kind: "decorator",
  description: "Is skipped unless a key has been written since it last looked.",
  ports: { entry: watchedEntryPort },
  create: (setup) => new WhenUpdated(setup, "SKIPPED"),
};

export const waitValueUpdate: NodeManifest = {
  id: "WaitValueUpdate",
  kind: "decorator",
  description: "Waits for a key to be written, then runs its child.",
  ports: { entry: watchedEntryPort },
  create: (setup) => new WhenUpdated(setup, "RUNNING"),
};
