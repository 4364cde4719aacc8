import { millisecondsPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import { isFinished, type Outcome, type TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class Debounce extends DecoratorNode {
  readonly #holdMs = this.slot.setup.input<number>("msec");
  /** `changedMs` is when the child began to disagree with the steady answer. */
  override readonly memory: { steady: Outcome | null; changedMs: number | null; answeredMs: number } = {
    steady: null,
    changedMs: null,
    answeredMs: 0,
  };

  protected override onTick(): TickResult {
    const { memory } = this;
    const holdMs = this.#holdMs.read();
    this.slot.setState("RUNNING");
    const result = this.child.tick();
    if (!isFinished(result)) return result;

    const { clock } = this.slot.context;
    const { nowMs } = clock;
    // An answer from long ago, when this branch last ran, must not outvote a fresh one.
    if (nowMs - memory.answeredMs > holdMs) memory.steady = null;
    memory.answeredMs = nowMs;
    // Left alone for all of that time, it would take its own answer for one from long ago.
    if (holdMs > 0) clock.wakeAt(nowMs + holdMs / 2);
    if (memory.steady !== null && result !== memory.steady) {
      memory.changedMs ??= nowMs;
      if (nowMs - memory.changedMs < holdMs) {
        clock.wakeAt(memory.changedMs + holdMs);
        return memory.steady === "SUCCESS"
          ? "SUCCESS"
          : this.fail("CONDITION_FALSE", "it has not held for long enough");
      }
    }
    memory.steady = result;
    memory.changedMs = null;
    return result;
  }

  protected override onHalt(): void {
    this.memory.steady = null;
  }

  /** The clock has stood still, but the world has not. */
  override onResume(): void {
    this.memory.steady = null;
  }
}

export const debounce: NodeManifest = {
  id: "Debounce",
  kind: "decorator",
  description: "Steadies a noisy condition: keeps its last answer until the child has given the other for a time.",
  ports: { msec: millisecondsPort("How long a new answer must hold, in milliseconds") },
  create: (setup) => new Debounce(setup),
};
