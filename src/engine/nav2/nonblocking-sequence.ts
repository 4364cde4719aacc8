import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class NonblockingSequence extends ControlNode {
  protected override onTick(): TickResult {
    let allSucceeded = true;
    for (const child of this.slot.children) {
      const result = this.tickUnskippable(child);
      if (result === "FAILURE") return this.finish(result);
      allSucceeded &&= result === "SUCCESS";
    }
    return allSucceeded ? this.finish("SUCCESS") : "RUNNING";
  }
}

export const nonblockingSequence: NodeManifest = {
  id: "NonblockingSequence",
  kind: "control",
  description: "Ticks every child on every tick, until one fails or all succeed.",
  ports: {},
  create: (setup) => new NonblockingSequence(setup),
};
