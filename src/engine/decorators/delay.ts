import { millisecondsPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import { isFinished, type TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class Delay extends DecoratorNode {
  readonly #delayMs = this.slot.setup.input<number>("delay_msec");
  override readonly memory: { dueMs: number | null } = { dueMs: null };

  protected override onTick(): TickResult {
    const { memory } = this;
    const delayMs = this.#delayMs.read();
    const { nowMs } = this.slot.context.clock;
    if (memory.dueMs === null) {
      memory.dueMs = nowMs + delayMs;
      this.slot.setState("RUNNING");
    }
    if (nowMs < memory.dueMs) return this.runUntil(memory.dueMs);
    const result = this.child.tick();
    if (isFinished(result)) memory.dueMs = null;
    return result;
  }

  protected override onHalt(): void {
    this.memory.dueMs = null;
  }
}

export const delay: NodeManifest = {
  id: "Delay",
  kind: "decorator",
  description: "Waits, then runs its child.",
  ports: { delay_msec: millisecondsPort("The wait in milliseconds") },
  create: (setup) => new Delay(setup),
};
