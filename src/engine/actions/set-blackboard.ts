import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { inout, input } from "../ports.js";
import { overwrite } from "../script/assign.js";
import type { TickResult } from "../status.js";
import { ConditionNode } from "../tree-node.js";
import { asPlainNumber } from "../values.js";

class SetBlackboard extends ConditionNode {
  readonly #source = this.slot.setup.input("value");
  readonly #key = this.slot.setup.input<string>("output_key");

  protected override onTick(): TickResult {
    const key = this.#key.read();
    const { entry: source, key: sourceKey } = this.#source.binding;
    if (source?.exists && source.value === undefined) return this.fail("BAD_INPUT", `{${sourceKey}} has no value`);
    const value = this.#source.read();
    const target = this.slot.setup.blackboard.entry(key);
    const holdsNumber = typeof asPlainNumber(target.value) === "number";
    if (holdsNumber && typeof value === "string") overwrite(target, key, value, this.slot.context.enums);
    else target.write(value, target.isReal || source?.isReal);
    return "SUCCESS";
  }
}

export const setBlackboard: NodeManifest = {
  id: "SetBlackboard",
  kind: "action",
  description: "Writes text, or a copy of another key's value, to a key.",
  ports: {
    value: input(z.unknown().meta({ description: "Text, or the {key} to copy", required: "tick" })),
    output_key: inout(z.string().meta({ description: "The key to write, without braces", role: "key" })),
  },
  create: (setup) => new SetBlackboard(setup),
};
