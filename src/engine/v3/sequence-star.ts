import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class SequenceStar extends ControlNode {
  override readonly memory = { position: 0 };

  protected override onTick(): TickResult {
    const { memory } = this;
    const { length } = this.children;
    this.slot.setState("RUNNING");
    for (; memory.position < length; memory.position++) {
      const result = this.childAt(memory.position).tick();
      if (result === "RUNNING") return result;
      if (result === "FAILURE") {
        this.resetFrom(memory.position);
        return result;
      }
    }
    memory.position = 0;
    return this.finish("SUCCESS");
  }

  protected override onHalt(): void {
    this.memory.position = 0;
  }
}

export const sequenceStar: NodeManifest = {
  id: "SequenceStar",
  kind: "control",
  description: "A Sequence that keeps its place after a failure, but not after a halt.",
  ports: {},
  create: (setup) => new SequenceStar(setup),
};
