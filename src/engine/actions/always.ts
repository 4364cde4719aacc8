import type { NodeManifest } from "../manifest.js";
import type { Outcome, TickResult } from "../status.js";
import { ConditionNode, type NodeSetup } from "../tree-node.js";

class Always extends ConditionNode {
  readonly #outcome: Outcome;

  constructor(setup: NodeSetup, outcome: Outcome) {
    super(setup);
    this.#outcome = outcome;
  }

  protected override onTick(): TickResult {
    return this.#outcome;
  }
}

export const alwaysSuccess: NodeManifest = {
  id: "AlwaysSuccess",
  kind: "action",
  description: "Succeeds.",
  ports: {},
  create: (setup) => new Always(setup, "SUCCESS"),
};

export const alwaysFailure: NodeManifest = {
  id: "AlwaysFailure",
  kind: "action",
  description: "Fails.",
  ports: {},
  create: (setup) => new Always(setup, "FAILURE"),
};
