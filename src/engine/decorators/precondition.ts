import { resultPort, scriptPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import { isTrue } from "../script/compile.js";
import { ScriptInputs } from "../script-inputs.js";
import { bindScript } from "../script-port.js";
import { isFinished, type TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

class Precondition extends DecoratorNode {
  readonly #condition = bindScript(this.slot.setup, "if");
  readonly #otherwise = this.slot.setup.input<TickResult>("else");
  readonly #message = `${this.slot.setup.attribute("if")} is false`;
  readonly #inputs = new ScriptInputs(this.slot.setup, "if");
  /** As in BehaviorTree.CPP, a halt does not close it. */
  override readonly memory = { isOpen: false };

  protected override onTick(): TickResult {
    const { memory } = this;
    const otherwise = this.#otherwise.read();
    memory.isOpen ||= isTrue(this.#condition());
    if (!memory.isOpen)
      return otherwise === "FAILURE" ? this.fail("CONDITION_FALSE", this.#message, this.#inputs.capture()) : otherwise;
    const result = this.child.tick();
    if (isFinished(result)) memory.isOpen = false;
    return result;
  }
}

export const precondition: NodeManifest = {
  id: "Precondition",
  kind: "decorator",
  description: "Starts its child only if a script is true.",
  ports: { if: scriptPort("The condition"), else: resultPort("FAILURE", "What to return when it is false") },
  create: (setup) => new Precondition(setup),
};
