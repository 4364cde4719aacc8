import { scriptPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import { isTrue } from "../script/compile.js";
import { ScriptInputs } from "../script-inputs.js";
import { bindScript } from "../script-port.js";
import type { TickResult } from "../status.js";
import { ConditionNode } from "../tree-node.js";

const doNothing = (): void => {};

class ScriptAction extends ConditionNode {
  readonly #code = bindScript(this.slot.setup, "code", doNothing);

  protected override onTick(): TickResult {
    this.#code();
    return "SUCCESS";
  }
}

class ScriptCondition extends ConditionNode {
  readonly #code = bindScript(this.slot.setup, "code");
  readonly #message = `${this.slot.setup.attribute("code")} is false`;
  readonly #inputs = new ScriptInputs(this.slot.setup, "code");

  protected override onTick(): TickResult {
    return isTrue(this.#code()) ? "SUCCESS" : this.fail("CONDITION_FALSE", this.#message, this.#inputs.capture());
  }
}

export const script: NodeManifest = {
  id: "Script",
  kind: "action",
  description: "Runs a script and succeeds.",
  ports: { code: scriptPort("The script") },
  create: (setup) => new ScriptAction(setup),
};

export const scriptCondition: NodeManifest = {
  id: "ScriptCondition",
  kind: "condition",
  description: "Succeeds if a script's last statement is true.",
  ports: { code: scriptPort("The script") },
  create: (setup) => new ScriptCondition(setup),
};
