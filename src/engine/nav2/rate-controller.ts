import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class RateController extends DecoratorNode {
  readonly #rateHz = this.slot.setup.input<number>("hz");
  override readonly memory = { periodMs: 0, notedMs: 0 };

  protected override onTick(): TickResult {
    const { memory } = this;
    const { nowMs } = this.slot.context.clock;
    const isFirst = this.state === "IDLE";
    if (isFirst) {
      // Nav2 falls back to 1 Hz, not to the port's default, when the key cannot be read.
      memory.periodMs = 1000 / (this.#rateHz.tryRead() ?? 1);
      memory.notedMs = nowMs;
    }
    this.slot.setState("RUNNING");
    if (!isFirst && this.child.state !== "RUNNING" && nowMs - memory.notedMs < memory.periodMs) {
      return this.runUntil(memory.notedMs + memory.periodMs);
    }
    const result = this.child.tick();
    if (result === "SUCCESS") memory.notedMs = nowMs;
    if (result !== "RUNNING") this.slot.context.clock.wakeAt(memory.notedMs + memory.periodMs);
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
