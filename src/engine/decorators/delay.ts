import { millisecondsPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import { isFinished, type TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class Delay extends DecoratorNode {
  readonly #delayMs = this.slot.setup.input<number>("delay_msec");
  #dueMs: number | undefined;

  protected override onTick(): TickResult {
    const delayMs = this.#delayMs.read();
    const { nowMs } = this.slot.context.clock;
    if (this.#dueMs === undefined) {
      this.#dueMs = nowMs + delayMs;
      this.slot.setState("RUNNING");
    }
    if (nowMs < this.#dueMs) return "RUNNING";
    const result = this.child.tick();
    if (isFinished(result)) this.#dueMs = undefined;
    return result;
  }

  protected override onHalt(): void {
    this.#dueMs = undefined;
  }
}

export const delay: NodeManifest = {
  id: "Delay",
  kind: "decorator",
  description: "Waits, then runs its child.",
  ports: { delay_msec: millisecondsPort("The wait in milliseconds") },
  create: (setup) => new Delay(setup),
};
