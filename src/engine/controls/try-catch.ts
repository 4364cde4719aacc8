import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class TryCatch extends ControlNode {
  readonly #catchOnHalt = this.slot.setup.input<boolean>("catch_on_halt");
  readonly #tries = this.children.length - 1;
  override readonly memory = { position: 0, skipped: 0, handling: false };

  protected override onTick(): TickResult {
    const { memory } = this;
    if (this.state === "IDLE") {
      memory.skipped = 0;
      memory.handling = false;
    }
    this.slot.setState("RUNNING");
    while (!memory.handling) {
      if (memory.position === this.#tries) {
        const allSkipped = memory.skipped === this.#tries;
        this.#rewind();
        return this.finish(allSkipped ? "SKIPPED" : "SUCCESS");
      }
      const result = this.childAt(memory.position).tick();
      if (result === "RUNNING") return result;
      if (result === "SKIPPED") memory.skipped++;
      memory.position++;
      if (result === "FAILURE") {
        this.slot.resetChildren();
        memory.position = 0;
        memory.handling = true;
      }
    }
    if (this.childAt(this.#tries).tick() === "RUNNING") return "RUNNING";
    memory.handling = false;
    return this.finish("FAILURE");
  }

  protected override onHalt(): void {
    const catches = this.#catchOnHalt.tryRead() && !this.memory.handling && this.state !== "IDLE";
    this.#rewind();
    if (!catches) return;
    const handler = this.childAt(this.#tries);
    this.slot.resetChildren(handler);
    const { context } = this.slot;
    const { isCleaningUp } = context;
    context.isCleaningUp = true;
    try {
      handler.tick();
    } finally {
      context.isCleaningUp = isCleaningUp;
    }
  }

  #rewind(): void {
    const { memory } = this;
    memory.position = 0;
    memory.skipped = 0;
    memory.handling = false;
  }
}

export const tryCatch: NodeManifest = {
  id: "TryCatch",
  kind: "control",
  description: "A Sequence whose last child runs only to clean up after a failure. It then fails all the same.",
  ports: { catch_on_halt: input(z.boolean().default(false).describe("Also tick the last child, once, on a halt")) },
  childCount: { min: 2, max: Number.POSITIVE_INFINITY },
  create: (setup) => new TryCatch(setup),
};
