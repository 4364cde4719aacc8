import { z } from "zod";
import { missingField } from "../field-entry.js";
import type { NodeManifest } from "../manifest.js";
import { inout, input } from "../ports.js";
import { overwrite } from "../script/assign.js";
import type { TickResult } from "../status.js";
import { ConditionNode, TickError } from "../tree-node.js";
import { asPlainNumber, flagFromText, numberFromText, showValue } from "../values.js";

class SetBlackboard extends ConditionNode {
  readonly #source = this.slot.setup.input("value");
  readonly #key = this.slot.setup.input<string>("output_key");

  protected override onTick(): TickResult {
    const key = this.#key.read();
    const { entry: source, key: sourceKey } = this.#source.binding;
    if (source?.exists && source.value === undefined)
      return this.fail("BAD_INPUT", missingField(source) ?? `{${sourceKey}} has no value`);
    const value = this.#source.read();
    const target = this.slot.scope.blackboard.entry(key);
    if (typeof value === "string" && typeof asPlainNumber(target.value) === "number") {
      const converted = typeof target.value === "boolean" ? flagFromText(value) : numberFromText(value);
      if (converted === undefined) {
        throw new TickError(`"${key}" holds ${showValue(target.value)} and cannot take the text ${showValue(value)}`);
      }
      overwrite(target, key, Number(converted), this.slot.context.enums);
    } else {
      target.write(value, target.isReal || source?.isReal);
    }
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
