import { z } from "zod";
import { resultPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";
import { nearlyEqual } from "../values.js";

class BlackboardCheck extends DecoratorNode {
  readonly #a = this.slot.setup.input("value_A");
  readonly #b = this.slot.setup.input("value_B");
  readonly #onMismatch = this.slot.setup.input<TickResult>("return_on_mismatch");
  readonly #message = `${this.#a.binding.text} and ${this.#b.binding.text} differ`;

  protected override onTick(): TickResult {
    this.slot.setState("RUNNING");
    const a = this.#a.tryRead();
    const b = this.#b.tryRead();
    const areEqual = typeof a === "number" && typeof b === "number" ? nearlyEqual(a, b) : a !== undefined && a === b;
    if (areEqual) return this.child.tick();
    this.child.reset();
    const result = this.#onMismatch.tryRead() ?? "FAILURE";
    return result === "FAILURE" ? this.fail("CONDITION_FALSE", this.#message) : result;
  }
}

function blackboardCheck(id: string, schema: z.ZodType): NodeManifest {
  const value = input(schema.optional().meta({ description: "A value to compare", lenient: true }));
  return {
    id,
    kind: "decorator",
    description: `Ticks its child for as long as two values of type ${value.typeName} are equal.`,
    ports: { value_A: value, value_B: value, return_on_mismatch: resultPort("FAILURE", "What to return otherwise") },
    create: (setup) => new BlackboardCheck(setup),
  };
}

export const blackboardChecks = [
  blackboardCheck("BlackboardCheckInt", z.int()),
  blackboardCheck("BlackboardCheckDouble", z.number()),
  blackboardCheck("BlackboardCheckString", z.string()),
  blackboardCheck("BlackboardCheckBool", z.boolean()),
];
