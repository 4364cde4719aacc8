import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class SequenceStar extends ControlNode {
  #position = 0;

  protected override onTick(): TickResult {
    const { length } = this.children;
    this.slot.setState("RUNNING");
    for (; this.#position < length; this.#position++) {
      const result = this.childAt(this.#position).tick();
      if (result === "RUNNING") return result;
      if (result === "FAILURE") {
        this.resetFrom(this.#position);
        return result;
      }
    }
    this.#position = 0;
    return this.finish("SUCCESS");
  }

  protected override onHalt(): void {
    this.#position = 0;
  }
}

export const sequenceStar: NodeManifest = {
  id: "SequenceStar",
  kind: "control",
  description: "A Sequence that keeps its place after a failure, but not after a halt.",
  ports: {},
  create: (setup) => new SequenceStar(setup),
};
