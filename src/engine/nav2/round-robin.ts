import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { ControlNode, type NodeSetup } from "../tree-node.js";

export class RoundRobin extends ControlNode {
  readonly #wraps: boolean;
  #position = 0;
  #failures = 0;

  constructor(setup: NodeSetup, wrapsByDefault: boolean) {
    super(setup);
    this.#wraps = setup.input<boolean>("wrap_around").tryRead() ?? wrapsByDefault;
  }

  protected override onTick(): TickResult {
    const { length } = this.children;
    this.slot.setState("RUNNING");
    let skipped = 0;
    while (this.#failures + skipped < length) {
      const result = this.childAt(this.#position).tick();
      if (result === "RUNNING") return result;
      if (result === "FAILURE") this.#failures++;
      if (result === "SKIPPED") skipped++;
      this.#position = (this.#position + 1) % length;
      // Nav2 gives up here even when the last child succeeded.
      if (this.#position === 0 && !this.#wraps) break;
      if (result === "SUCCESS") {
        this.#failures = 0;
        return this.finish(result);
      }
    }
    this.rewind();
    this.slot.resetChildren();
    if (skipped < length) return "FAILURE";
    this.slot.setState("IDLE");
    return "SKIPPED";
  }

  protected override onHalt(): void {
    this.rewind();
  }

  rewind(): void {
    this.#position = 0;
    this.#failures = 0;
  }
}

/** Nav2's Jazzy release always wraps around; later ones do so only when asked. */
export function roundRobin(wrapsByDefault: boolean): NodeManifest {
  const wrapAround = z.boolean().default(wrapsByDefault).describe("Go back to the first child after the last");
  return {
    id: "RoundRobin",
    kind: "control",
    description: "A Fallback that starts each run at the child after the one that last succeeded.",
    ports: { wrap_around: input(wrapAround) },
    create: (setup) => new RoundRobin(setup, wrapsByDefault),
  };
}
