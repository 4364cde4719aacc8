import { watchedEntryPort } from "../common-ports.js";
import { EntryWatch } from "../entry-watch.js";
import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ConditionNode } from "../tree-node.js";

class WasEntryUpdated extends ConditionNode {
  override readonly memory = { seenWrites: 0 };
  readonly #watch = new EntryWatch(this.slot.setup, this.memory);
  readonly #message = `${this.slot.setup.attribute("entry")} has not been written since the last look`;

  protected override onTick(): TickResult {
    return this.#watch.takeUpdate() ? "SUCCESS" : this.fail("CONDITION_FALSE", this.#message);
  }
}

export const wasEntryUpdated: NodeManifest = {
  id: "WasEntryUpdated",
  kind: "action",
  description: "Succeeds if a key has been written since it last looked.",
  ports: { entry: watchedEntryPort },
  create: (setup) => new WasEntryUpdated(setup),
};
