import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class WhileDoElse extends ControlNode {
  protected override onTick(): TickResult {
    this.requireChildCount();
    this.slot.setState("RUNNING");
    const answer = this.tickUnskippable(this.childAt(0));
    const { children } = this.slot;
    if (answer === "RUNNING") {
      for (const branch of children.slice(1)) if (branch.state === "RUNNING") branch.holdFor(this.childAt(0));
      return answer;
    }
    children[answer === "SUCCESS" ? 2 : 1]?.reset();
    const result = children[answer === "SUCCESS" ? 1 : 2]?.tick() ?? "FAILURE";
    return result === "RUNNING" ? result : this.finish(result);
  }
}

export const whileDoElse: NodeManifest = {
  id: "WhileDoElse",
  kind: "control",
  description: "Asks its first child on every tick; runs the second while that succeeds and the third while it fails.",
  ports: {},
  childCount: { min: 2, max: 3 },
  create: (setup) => new WhileDoElse(setup),
};
