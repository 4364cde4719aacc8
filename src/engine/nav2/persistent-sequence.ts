import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { inout } from "../ports.js";
import type { Outcome, TickResult } from "../status.js";
import { ControlNode } from "../tree-node.js";

class PersistentSequence extends ControlNode {
  readonly #storedPosition = this.slot.setup.input<number>("current_child_idx");
  readonly #store = this.slot.setup.output<number>("current_child_idx");

  protected override onTick(): TickResult {
    let position = this.#storedPosition.read();
    this.slot.setState("RUNNING");
    while (position < this.children.length) {
      const result = this.childAt(position).tick();
      if (result === "RUNNING") return result;
      if (result === "FAILURE") return this.#end(result);
      this.#store.write(++position);
    }
    return this.#end("SUCCESS");
  }

  #end(outcome: Outcome): Outcome {
    this.slot.resetChildren();
    this.#store.write(0);
    return outcome;
  }
}

export const persistentSequence: NodeManifest = {
  id: "PersistentSequence",
  kind: "control",
  description: "A Sequence that keeps its place in a key, so that it resumes after a halt.",
  ports: { current_child_idx: inout(z.int().min(0).describe("The position of the child to tick, from 0")) },
  keepsPlace: true,
  create: (setup) => new PersistentSequence(setup),
};
