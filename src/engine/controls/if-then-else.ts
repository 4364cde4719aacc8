import type { NodeManifest } from "../manifest.js";
import type { Slot } from "../slot.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class IfThenElse extends ControlNode {
  #branch: Slot | undefined;

  protected override onTick(): TickResult {
    this.requireChildCount();
    this.slot.setState("RUNNING");
    if (!this.#branch) {
      const answer = this.tickUnskippable(this.childAt(0));
      if (answer === "RUNNING") return answer;
      this.#branch = this.slot.children[answer === "SUCCESS" ? 1 : 2];
      // BehaviorTree.CPP resets nothing here, so a failed action stays failed.
      if (!this.#branch) return "FAILURE";
    }
    const result = this.#branch.tick();
    if (result === "RUNNING") return result;
    this.#branch = undefined;
    return this.finish(result);
  }

  protected override onHalt(): void {
    this.#branch = undefined;
  }
}

export const ifThenElse: NodeManifest = {
  id: "IfThenElse",
  kind: "control",
  description: "Asks its first child once, then runs the second if that succeeded and the third if it failed.",
  ports: {},
  childCount: { min: 2, max: 3 },
  create: (setup) => new IfThenElse(setup),
};
