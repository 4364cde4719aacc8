import type { NodeManifest } from "../manifest.js";
import type { Slot } from "../slot.js";
import type { Outcome, TickResult } from "../status.js";
import { ControlNode, type NodeSetup } from "../tree-node.js";

/** Ticks children in order for as long as they give `goOn`, resuming at one that was RUNNING. */
class InOrder extends ControlNode {
  readonly #goOn: Outcome;
  readonly #yields: boolean;
  override readonly memory = { position: 0, skipped: 0 };

  constructor(setup: NodeSetup, goOn: Outcome, yields: boolean) {
    super(setup);
    this.#goOn = goOn;
    this.#yields = yields;
  }

  protected override onTick(): TickResult {
    const { slot, memory } = this;
    const { children } = slot;
    if (slot.state === "IDLE") memory.skipped = 0;
    slot.setState("RUNNING");
    while (memory.position < children.length) {
      const child = children[memory.position] as Slot;
      const wasFresh = child.state === "IDLE";
      const result = child.tick();
      if (result === this.#goOn) {
        if (++memory.position < children.length && this.#yields && wasFresh) return this.yieldTick();
      } else if (result === "RUNNING") {
        return result;
      } else if (result === "SKIPPED") {
        memory.position++;
        memory.skipped++;
      } else {
        memory.position = 0;
        return this.finish(result);
      }
    }
    const allSkipped = memory.skipped === children.length;
    this.onHalt();
    return this.finish(allSkipped ? "SKIPPED" : this.#goOn);
  }

  protected override onHalt(): void {
    this.memory.position = 0;
    this.memory.skipped = 0;
  }
}

export const sequence: NodeManifest = {
  id: "Sequence",
  kind: "control",
  description: "Ticks its children in order until one fails, resuming at one that is running.",
  ports: {},
  create: (setup) => new InOrder(setup, "SUCCESS", false),
};

export const fallback: NodeManifest = {
  id: "Fallback",
  kind: "control",
  description: "Ticks its children in order until one succeeds, resuming at one that is running.",
  ports: {},
  create: (setup) => new InOrder(setup, "FAILURE", false),
};

export const asyncSequence: NodeManifest = {
  id: "AsyncSequence",
  kind: "control",
  description: "A Sequence that yields after each instant child, so that a reactive parent can interrupt it.",
  ports: {},
  create: (setup) => new InOrder(setup, "SUCCESS", true),
};

export const asyncFallback: NodeManifest = {
  id: "AsyncFallback",
  kind: "control",
  description: "A Fallback that yields after each instant child, so that a reactive parent can interrupt it.",
  ports: {},
  create: (setup) => new InOrder(setup, "FAILURE", true),
};
