import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { ControlNode, type NodeSetup } from "../tree-node.js";

export interface RoundRobinVariant {
  /** Nav2's releases up to Kilted always wrap around; later ones do so only when asked. */
  readonly wrapsByDefault: boolean;
  /** Whether a RecoveryNode above it sends it back to its first child, once the trouble is over. Nav2's does not. */
  readonly rewindsAfterRecovery: boolean;
}

export class RoundRobin extends ControlNode {
  readonly rewindsAfterRecovery: boolean;
  readonly #wraps: boolean;
  override readonly memory = { position: 0, failures: 0 };

  constructor(setup: NodeSetup, { wrapsByDefault, rewindsAfterRecovery }: RoundRobinVariant) {
    super(setup);
    this.rewindsAfterRecovery = rewindsAfterRecovery;
    this.#wraps = setup.input<boolean>("wrap_around").tryRead() ?? wrapsByDefault;
  }

  protected override onTick(): TickResult {
    const { memory } = this;
    const { length } = this.children;
    this.slot.setState("RUNNING");
    let skipped = 0;
    while (memory.failures + skipped < length) {
      const result = this.childAt(memory.position).tick();
      if (result === "RUNNING") return result;
      if (result === "FAILURE") memory.failures++;
      if (result === "SKIPPED") skipped++;
      memory.position = (memory.position + 1) % length;
      // Nav2 gives up here even when the last child succeeded.
      if (memory.position === 0 && !this.#wraps) break;
      if (result === "SUCCESS") {
        memory.failures = 0;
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
    this.memory.position = 0;
    this.memory.failures = 0;
  }
}

export function roundRobin(variant: RoundRobinVariant): NodeManifest {
  const wrapAround = z.boolean().default(variant.wrapsByDefault).describe("Go back to the first child after the last");
  return {
    id: "RoundRobin",
    kind: "control",
    description: "A Fallback that starts each run at the child after the one that last succeeded.",
    ports: { wrap_around: input(wrapAround) },
    create: (setup) => new RoundRobin(setup, variant),
  };
}
