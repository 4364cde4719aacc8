import type { NodeManifest } from "../manifest.js";
import type { Outcome, TickResult } from "../status.js";
import { ControlNode, type NodeSetup } from "../tree-node.js";

/** Ticks children from the first on every tick, for as long as they give `goOn`. */
class Reactive extends ControlNode {
  readonly #goOn: Outcome;

  constructor(setup: NodeSetup, goOn: Outcome) {
    super(setup);
    this.#goOn = goOn;
  }

  protected override onTick(): TickResult {
    const { slot } = this;
    slot.setState("RUNNING");
    let allSkipped = true;
    for (const child of slot.children) {
      const result = child.tick();
      if (result === this.#goOn) {
        allSkipped = false;
      } else if (result === "RUNNING") {
        // As in BehaviorTree.CPP, the winner starts before the loser is halted.
        // The goal ledger puts the loser's cancel on the wire first.
        slot.resetChildren(child);
        return result;
      } else if (result === "SKIPPED") {
        child.reset();
      } else {
        return this.finish(result);
      }
    }
    return this.finish(allSkipped ? "SKIPPED" : this.#goOn);
  }
}

export const reactiveSequence: NodeManifest = {
  id: "ReactiveSequence",
  kind: "control",
  description: "Ticks its children from the first on every tick; one that fails or starts halts any later one.",
  ports: {},
  create: (setup) => new Reactive(setup, "SUCCESS"),
};

export const reactiveFallback: NodeManifest = {
  id: "ReactiveFallback",
  kind: "control",
  description: "Ticks its children from the first on every tick; one that succeeds or starts halts any later one.",
  ports: {},
  create: (setup) => new Reactive(setup, "FAILURE"),
};
