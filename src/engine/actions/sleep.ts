import { millisecondsPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ActionNode } from "../tree-node.js";

class Sleep extends ActionNode {
  readonly #durationMs = this.slot.setup.input<number>("msec");
  override readonly memory = { dueMs: 0 };

  protected override onTick(): TickResult {
    const { nowMs } = this.slot.context.clock;
    if (this.state === "IDLE") this.memory.dueMs = nowMs + this.#durationMs.read();
    return nowMs < this.memory.dueMs ? this.runUntil(this.memory.dueMs) : "SUCCESS";
  }
}

export const sleep: NodeManifest = {
  id: "Sleep",
  kind: "action",
  description: "Runs for a time, then succeeds.",
  ports: { msec: millisecondsPort("How long, in milliseconds") },
  create: (setup) => new Sleep(setup),
};
