import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class RateController extends DecoratorNode {
  readonly #rateHz = this.slot.setup.input<number>("hz");
  #periodMs = 0;
  #notedMs = 0;

  protected override onTick(): TickResult {
    const { nowMs } = this.slot.context.clock;
    const isFirst = this.state === "IDLE";
    if (isFirst) {
      // Nav2 falls back to 1 Hz, not to the port's default, when the key cannot be read.
      this.#periodMs = 1000 / (this.#rateHz.tryRead() ?? 1);
      this.#notedMs = nowMs;
    }
    this.slot.setState("RUNNING");
    if (!isFirst && this.child.state !== "RUNNING" && nowMs - this.#notedMs < this.#periodMs) return "RUNNING";
    const result = this.child.tick();
    if (result === "SUCCESS") this.#notedMs = nowMs;
    return result;
  }
}

export const rateController: NodeManifest = {
  id: "RateController",
  kind: "decorator",
  description: "Starts its child at a limited rate, under a parent that does not reset it, such as PipelineSequence.",
  ports: { hz: input(z.number().default(10).describe("Starts per second")) },
  create: (setup) => new RateController(setup),
};
