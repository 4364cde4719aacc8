import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class IfThenElse extends ControlNode {
  /** `branch` is the position of the child that was chosen, or 0 until one is. */
  override readonly memory = { branch: 0 };

  protected override onTick(): TickResult {
    const { memory } = this;
    this.requireChildCount();
    this.slot.setState("RUNNING");
    if (memory.branch === 0) {
      const answer = this.tickUnskippable(this.childAt(0));
      if (answer === "RUNNING") return answer;
      const branch = answer === "SUCCESS" ? 1 : 2;
      // BehaviorTree.CPP resets nothing here, so a failed action stays failed.
      if (branch >= this.slot.children.length) return "FAILURE";
      memory.branch = branch;
    }
    const result = this.childAt(memory.branch).tick();
    if (result === "RUNNING") return result;
    memory.branch = 0;
    return this.finish(result);
  }

  protected override onHalt(): void {
    this.memory.branch = 0;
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
