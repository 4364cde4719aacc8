import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class SequenceWithMemory extends ControlNode {
  override readonly memory = { position: 0, skipped: 0 };

  protected override onTick(): TickResult {
    const { memory } = this;
    const { length } = this.children;
    if (this.state === "IDLE") memory.skipped = 0;
    this.slot.setState("RUNNING");
    while (memory.position < length) {
      const child = this.childAt(memory.position);
      const wasFresh = child.state === "IDLE";
      const result = child.tick();
      if (result === "RUNNING") return result;
      if (result === "FAILURE") {
        this.resetFrom(memory.position);
        return result;
      }
      memory.position++;
      if (result === "SKIPPED") memory.skipped++;
      else if (wasFresh && memory.position < length) return this.yieldTick();
    }
    const allSkipped = memory.skipped === length;
    memory.position = 0;
    memory.skipped = 0;
    return this.finish(allSkipped ? "SKIPPED" : "SUCCESS");
  }
}

export const sequenceWithMemory: NodeManifest = {
  id: "SequenceWithMemory",
  kind: "control",
  description: "An AsyncSequence that keeps its place after a failure or a halt.",
  ports: {},
  keepsPlace: true,
  create: (setup) => new SequenceWithMemory(setup),
};
