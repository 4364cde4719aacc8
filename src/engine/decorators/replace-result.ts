import type { NodeManifest } from "../manifest.js";
import type { TickResult } from "../status.js";
import { DecoratorNode, type NodeSetup } from "../tree-node.js";

/** Ticks its child, and returns something else in place of some results. */
class ReplaceResult extends DecoratorNode {
  readonly #forSuccess: TickResult;
  readonly #forFailure: TickResult;
  readonly #forSkipped: TickResult;

  constructor(setup: NodeSetup, replacements: Partial<Record<Exclude<TickResult, "RUNNING">, TickResult>>) {
    super(setup);
    this.#forSuccess = replacements.SUCCESS ?? "SUCCESS";
    this.#forFailure = replacements.FAILURE ?? "FAILURE";
    this.#forSkipped = replacements.SKIPPED ?? "SKIPPED";
  }

  protected override onTick(): TickResult {
    this.slot.setState("RUNNING");
    const result = this.child.tick();
    if (result === "RUNNING") return result;
    if (result === "FAILURE") return this.#forFailure;
    const replaced = result === "SUCCESS" ? this.#forSuccess : this.#forSkipped;
    return replaced === "RUNNING" ? this.runNextTick() : replaced;
  }
}

export const inverter: NodeManifest = {
  id: "Inverter",
  kind: "decorator",
  description: "Swaps its child's success and failure.",
  ports: {},
  create: (setup) => new ReplaceResult(setup, { SUCCESS: "FAILURE", FAILURE: "SUCCESS" }),
};

export const forceSuccess: NodeManifest = {
  id: "ForceSuccess",
  kind: "decorator",
  description: "Succeeds however its child finishes.",
  ports: {},
  create: (setup) => new ReplaceResult(setup, { FAILURE: "SUCCESS" }),
};

export const forceFailure: NodeManifest = {
  id: "ForceFailure",
  kind: "decorator",
  description: "Fails however its child finishes.",
  ports: {},
  create: (setup) => new ReplaceResult(setup, { SUCCESS: "FAILURE" }),
};

export const keepRunningUntilFailure: NodeManifest = {
  id: "KeepRunningUntilFailure",
  kind: "decorator",
  description: "Starts its child again on the tick after each success, and fails when the child does.",
  ports: {},
  create: (setup) => new ReplaceResult(setup, { SUCCESS: "RUNNING", SKIPPED: "RUNNING" }),
};
