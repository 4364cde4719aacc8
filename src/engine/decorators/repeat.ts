import type { PortReader } from "../bound-ports.js";
import { limitPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import type { Outcome, TickResult } from "../status.js";
import { type Attempt, DecoratorNode, type NodeSetup } from "../tree-node.js";

/** Runs its child again each time it gives `counted`, up to a limit. */
class Repeater extends DecoratorNode {
  readonly #limit: PortReader<number>;
  readonly #counted: Outcome;
  /** Version 3 has no yielding: it goes round within the tick. */
  readonly #yields: boolean;
  override readonly memory = { count: 0 };

  constructor(setup: NodeSetup, portName: string, counted: Outcome) {
    super(setup);
    this.#limit = setup.input(portName);
    this.#counted = counted;
    this.#yields = setup.format === 4;
  }

  override get attempt(): Attempt | undefined {
    if (this.#counted === "SUCCESS" || this.state !== "RUNNING") return undefined;
    return { attempt: this.memory.count + 1, of: this.#limit.tryRead() ?? -1 };
  }

  protected override onTick(): TickResult {
    let limit = this.#limit.read();
    this.slot.setState("RUNNING");
    for (let rounds = 1; this.#isBelow(limit); rounds++) {
      const wasFresh = this.child.state === "IDLE";
      const result = this.child.tick();
      if (result === "RUNNING") return result;
      this.child.reset();
      if (result === "SKIPPED") return result;
      if (result !== this.#counted) return this.#end(result);
      this.memory.count++;
      // Only version 4's RetryUntilSuccessful sees a limit that its own child has just changed.
      if (this.#yields && result === "FAILURE") limit = this.#limit.tryRead() ?? limit;
      if (!this.#isBelow(limit)) break;
      if (this.#yields && wasFresh) return this.yieldTick();
      if (!this.mayGoRound(rounds)) return "RUNNING";
    }
    return this.#end(this.#counted);
  }

  protected override onHalt(): void {
    this.memory.count = 0;
  }

  #isBelow(limit: number): boolean {
    return this.memory.count < limit || limit === -1;
  }

  #end(outcome: Outcome): Outcome {
    this.memory.count = 0;
    return outcome;
  }
}

export const repeat: NodeManifest = {
  id: "Repeat",
  kind: "decorator",
  description: "Runs its child until it has succeeded a number of times, and fails when the child does.",
  ports: { num_cycles: limitPort("How many successes") },
  create: (setup) => new Repeater(setup, "num_cycles", "SUCCESS"),
};

export const retryUntilSuccessful: NodeManifest = {
  id: "RetryUntilSuccessful",
  kind: "decorator",
  description: "Runs its child again at once after a failure, until it succeeds or the attempts are used up.",
  ports: { num_attempts: limitPort("How many attempts") },
  create: (setup) => new Repeater(setup, "num_attempts", "FAILURE"),
};
