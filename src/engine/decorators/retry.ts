import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input, output } from "../ports.js";
import type { TickResult } from "../status.js";
import { type Attempt, DecoratorNode } from "../tree-node.js";

class Retry extends DecoratorNode {
  readonly #limit = this.slot.setup.input<number>("num_attempts");
  readonly #shown = this.slot.setup.output<number>("current_attempt");
  readonly #delayMs = this.slot.setup.input<number>("delay_msec");
  readonly #backoff = this.slot.setup.input<number>("backoff");
  readonly #maxDelayMs = this.slot.setup.input<number | undefined>("max_delay_msec");
  override readonly memory = { failures: 0, nextAttemptMs: 0 };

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
    if (mayTry && this.slot.context.clock.nowMs < memory.nextAttemptMs) return this.runUntil(memory.nextAttemptMs);
    const result = mayTry ? this.child.tick() : "FAILURE";
    if (result === "SUCCESS") memory.failures = 0;
    if (result === "FAILURE" && mayTry) memory.failures++;
    this.#shown.write(memory.failures);
    if (result !== "FAILURE") return result;
    if (this.#hasAttemptsLeft(limit)) return this.#waitToRetry();
    memory.failures = 0;
    memory.nextAttemptMs = 0;
    return result;
  }

  protected override onHalt(): void {
    this.memory.failures = 0;
    this.memory.nextAttemptMs = 0;
    this.#shown.write(0);
  }

  #waitToRetry(): TickResult {
    const delayMs = this.#delayMs.read();
    if (delayMs === 0) return this.runNextTick();
    const grownMs = delayMs * this.#backoff.read() ** (this.memory.failures - 1);
    const waitMs = Math.min(grownMs, this.#maxDelayMs.read() ?? Number.MAX_SAFE_INTEGER);
    this.memory.nextAttemptMs = this.slot.context.clock.nowMs + waitMs;
    return this.runUntil(this.memory.nextAttemptMs);
  }

  #hasAttemptsLeft(limit: number): boolean {
    return this.memory.failures < limit || limit === -1;
  }
}

export const retry: NodeManifest = {
  id: "Retry",
  kind: "decorator",
  description:
    "Runs its child again after a failure, on the next tick or after a wait, until it succeeds or the attempts are used up.",
  ports: {
    num_attempts: input(z.int().min(-1).describe("How many attempts; -1 for no limit")),
    current_attempt: output(z.int().describe("Failures so far; 0 after a success or a halt")),
    delay_msec: input(z.int().min(0).default(0).describe("The wait after the first failure, in milliseconds")),
    backoff: input(z.number().min(1).default(1).describe("What each wait is multiplied by, to give the next")),
    max_delay_msec: input(z.int().min(0).optional().describe("The longest wait, in milliseconds")),
  },
  create: (setup) => new Retry(setup),
};
