import { millisecondsPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import { isFinished, type Outcome, type TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class Debounce extends DecoratorNode {
  readonly #holdMs = this.slot.setup.input<number>("msec");
  #steady: Outcome | undefined;
  /** When the child began to disagree with the steady answer. */
  #changedMs: number | undefined;
  #answeredMs = 0;

  protected override onTick(): TickResult {
    const holdMs = this.#holdMs.read();
    this.slot.setState("RUNNING");
    const result = this.child.tick();
    if (!isFinished(result)) return result;

    const { nowMs } = this.slot.context.clock;
    // An answer from long ago, when this branch last ran, must not outvote a fresh one.
    if (nowMs - this.#answeredMs > holdMs) this.#steady = undefined;
    this.#answeredMs = nowMs;
    if (this.#steady !== undefined && result !== this.#steady) {
      this.#changedMs ??= nowMs;
      if (nowMs - this.#changedMs < holdMs) {
        return this.#steady === "SUCCESS" ? "SUCCESS" : this.fail("CONDITION_FALSE", "it has not held for long enough");
      }
    }
    this.#steady = result;
    this.#changedMs = undefined;
    return result;
  }

  protected override onHalt(): void {
    this.#steady = undefined;
  }
}

export const debounce: NodeManifest = {
  id: "Debounce",
  kind: "decorator",
  description: "Steadies a noisy condition: keeps its last answer until the child has given the other for a time.",
  ports: { msec: millisecondsPort("How long a new answer must hold, in milliseconds") },
  create: (setup) => new Debounce(setup),
};
