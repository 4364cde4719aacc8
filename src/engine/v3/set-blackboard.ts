import { setBlackboard } from "../actions/set-blackboard.js";
import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { ConditionNode } from "../tree-node.js";

/** Converts nothing, and copies the lack of a value too. */
class SetBlackboard extends ConditionNode {
  readonly #source = this.slot.setup.input("value");
  readonly #key = this.slot.setup.input<string>("output_key");

  protected override onTick(): TickResult {
    const { entry: source } = this.#source.binding;
    this.slot.scope.blackboard.set(this.#key.read(), source ? source.value : this.#source.read());
    return "SUCCESS";
  }
}

export const setBlackboardV3: NodeManifest = { ...setBlackboard, create: (setup) => new SetBlackboard(setup) };
