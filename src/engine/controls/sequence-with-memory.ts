import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class SequenceWithMemory extends ControlNode {
  #position = 0;
  #skipped = 0;

  protected override onTick(): TickResult {
    const { length } = this.children;
    if (this.state === "IDLE") this.#skipped = 0;
    this.slot.setState("RUNNING");
    while (this.#position < length) {
      const child = this.childAt(this.#position);
      const wasFresh = child.state === "IDLE";
      const result = child.tick();
      if (result === "RUNNING") return result;
      if (result === "FAILURE") {
        this.resetFrom(this.#position);
        return result;
      }
      this.#position++;
      if (result === "SKIPPED") this.#skipped++;
      else if (wasFresh && this.#position < length) return this.yieldTick();
    }
    const allSkipped = this.#skipped === length;
    this.#position = 0;
    this.#skipped = 0;
    return this.finish(allSkipped ? "SKIPPED" : "SUCCESS");
  }
}

export const sequenceWithMemory: NodeManifest = {
  id: "SequenceWithMemory",
  kind: "control",
  description: "An AsyncSequence that keeps its place after a failure or a halt.",
  ports: {},
  create: (setup) => new SequenceWithMemory(setup),
};
