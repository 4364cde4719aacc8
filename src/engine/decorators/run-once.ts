import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import { isFinished, type Outcome, type TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class RunOnce extends DecoratorNode {
  readonly #thenSkip = this.slot.setup.input<boolean>("then_skip");
  override readonly memory: { outcome: Outcome | null } = { outcome: null };

  protected override onTick(): TickResult {
    const { memory } = this;
    if (memory.outcome) return this.#thenSkip.tryRead() === false ? memory.outcome : "SKIPPED";
    this.slot.setState("RUNNING");
    const result = this.child.tick();
    if (isFinished(result)) memory.outcome = result;
    return result;
  }
}

export const runOnce: NodeManifest = {
  id: "RunOnce",
  kind: "decorator",
  description: "Lets its child finish once in the life of the tree.",
  ports: { then_skip: input(z.boolean().default(true).describe("Afterwards be skipped, or else repeat the result")) },
  create: (setup) => new RunOnce(setup),
};
