import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { ConditionNode } from "../tree-node.js";

class UnsetBlackboard extends ConditionNode {
  readonly #key = this.slot.setup.input<string>("key");

  protected override onTick(): TickResult {
    this.slot.scope.blackboard.unset(this.#key.read());
    return "SUCCESS";
  }
}

export const unsetBlackboard: NodeManifest = {
  id: "UnsetBlackboard",
  kind: "action",
  description: "Removes a key from the blackboard of its own tree. A remapped key is left alone.",
  ports: { key: input(z.string().meta({ description: "The key to remove, without braces", role: "key" })) },
  create: (setup) => new UnsetBlackboard(setup),
};
