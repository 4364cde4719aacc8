import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class TryCatch extends ControlNode {
  readonly #catchOnHalt = this.slot.setup.input<boolean>("catch_on_halt");
  readonly #tries = this.children.length - 1;
  #position = 0;
  #skipped = 0;
  #handling = false;

  protected override onTick(): TickResult {
    if (this.state === "IDLE") {
      this.#skipped = 0;
      this.#handling = false;
    }
    this.slot.setState("RUNNING");
    while (!this.#handling) {
      if (this.#position === this.#tries) {
        const allSkipped = this.#skipped === this.#tries;
        this.#rewind();
        return this.finish(allSkipped ? "SKIPPED" : "SUCCESS");
      }
      const result = this.childAt(this.#position).tick();
      if (result === "RUNNING") return result;
      if (result === "SKIPPED") this.#skipped++;
      this.#position++;
      if (result === "FAILURE") {
        this.slot.resetChildren();
        this.#position = 0;
        this.#handling = true;
      }
    }
    if (this.childAt(this.#tries).tick() === "RUNNING") return "RUNNING";
    this.#handling = false;
    return this.finish("FAILURE");
  }

  protected override onHalt(): void {
    const catches = this.#catchOnHalt.tryRead() && !this.#handling && this.state !== "IDLE";
    this.#rewind();
    if (!catches) return;
    const handler = this.childAt(this.#tries);
    this.slot.resetChildren(handler);
    handler.tick();
  }

  #rewind(): void {
    this.#position = 0;
    this.#skipped = 0;
    this.#handling = false;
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
