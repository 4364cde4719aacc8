import type { NodeManifest } from "../manifest.js";
import { isFinished, type TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class SingleTrigger extends DecoratorNode {
  override readonly memory = { isArmed: true };

  protected override onTick(): TickResult {
    const { memory } = this;
    if (this.state === "IDLE") memory.isArmed = true;
    this.slot.setState("RUNNING");
    if (!memory.isArmed) return this.fail("CONDITION_FALSE", "its child has already run once");
    const result = this.child.tick();
    if (isFinished(result)) memory.isArmed = false;
    return result;
  }
}

export const singleTrigger: NodeManifest = {
  id: "SingleTrigger",
  kind: "decorator",
  description: "Lets its child finish once, then fails until it is reset.",
  ports: {},
  create: (setup) => new SingleTrigger(setup),
};
