import { z } from "zod";
import { SideBySide } from "../controls/parallel.js";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";

/** Counts afresh on every tick, so it may tick a child that version 4 would not reach. */
class Parallel extends SideBySide {
  readonly #successThreshold = this.slot.setup.input<number>("success_threshold");
  readonly #failureThreshold = this.slot.setup.input<number>("failure_threshold");

  protected override onTick(): TickResult {
    const { length } = this.slot.children;
    const needed = this.threshold(this.#successThreshold);
    const fatal = this.threshold(this.#failureThreshold);
    this.slot.setState("RUNNING");
    let successes = 0;
    let failures = 0;
    for (let position = 0; position < length; position++) {
      this.tickOnce(position);
      const outcome = this.memory.outcomes[position];
      if (outcome === "SUCCESS" && ++successes === needed) return this.end(outcome);
      if (outcome === "FAILURE" && (++failures > length - needed || failures === fatal)) return this.end(outcome);
    }
    return "RUNNING";
  }
}

export const parallelV3: NodeManifest = {
  id: "Parallel",
  kind: "control",
  description: "Runs its children side by side until enough have succeeded or failed, then halts the rest.",
  ports: {
    success_threshold: input(z.int().describe("Successes that make it succeed; -1 for all")),
    failure_threshold: input(z.int().default(1).describe("Failures that make it fail; -1 for all")),
  },
  create: (setup) => new Parallel(setup),
};
