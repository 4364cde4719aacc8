import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input, output } from "../ports.js";
import type { TickResult } from "../status.js";
import { type Attempt, DecoratorNode } from "../tree-node.js";

class Retry extends DecoratorNode {
  readonly #limit = this.slot.setup.input<number>("num_attempts");
  readonly #shown = this.slot.setup.output<number>("current_attempt");
  override readonly memory = { failures: 0 };

  override get attempt(): Attempt | undefined {
    return this.state === "RUNNING"
      ? { attempt: this.memory.failures + 1, of: this.#limit.tryRead() ?? -1 }
      : undefined;
  }

  protected override onTick(): TickResult {
    const { memory } = this;
    const limit = this.#limit.read();
    // A limit lowered in mid-attempt lets that attempt finish, so that no child is left running under a failure.
    const mayTry = this.child.state === "RUNNING" || this.#hasAttemptsLeft(limit);
    this.slot.setState("RUNNING");
    const result = mayTry ? this.child.tick() : "FAILURE";
    if (result === "SUCCESS") memory.failures = 0;
    if (result === "FAILURE" && mayTry) memory.failures++;
    this.#shown.write(memory.failures);
    if (result !== "FAILURE") return result;
    if (this.#hasAttemptsLeft(limit)) return this.runNextTick();
    memory.failures = 0;
    return result;
  }

  protected override onHalt(): void {
    this.memory.failures = 0;
    this.#shown.write(0);
  }

  #hasAttemptsLeft(limit: number): boolean {
    return this.memory.failures < limit || limit === -1;
  }
}

export const retry: NodeManifest = {
  id: "Retry",
  kind: "decorator",
  description: "Runs its child again on the tick after a failure, until it succeeds or the attempts are used up.",
  ports: {
    num_attempts: input(z.int().min(-1).describe("How many attempts; -1 for no limit")),
    current_attempt: output(z.int().describe("Failures so far; 0 after a success or a halt")),
  },
  create: (setup) => new Retry(setup),
};
