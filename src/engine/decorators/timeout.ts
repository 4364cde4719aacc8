import type { Timer } from "../clock.js";
import { millisecondsPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import { isFinished, type TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

export class Timeout extends DecoratorNode {
  readonly #limitMs = this.slot.setup.input<number>("msec");
  #phase: "waiting" | "timing" | "expired" = "waiting";
  #timer: Timer | undefined;
  #timedMs = 0;

  protected override onTick(): TickResult {
    const limitMs = this.#limitMs.read();
    if (this.#phase === "waiting") this.#start(limitMs);
    if (this.#phase === "expired") {
      this.#stop();
      return this.fail("TIMEOUT", `${this.child.node.name} did not finish within ${this.#timedMs} ms`);
    }
    const result = this.child.tick();
    if (isFinished(result)) this.#stop();
    return result;
  }

  protected override onHalt(): void {
    this.#stop();
  }

  #start(limitMs: number): void {
    this.#phase = "timing";
    this.#timedMs = limitMs;
    this.slot.setState("RUNNING");
    if (limitMs === 0) return;
    this.#timer = this.slot.context.clock.startTimer(limitMs, () => {
      if (this.child.state !== "RUNNING") return;
      this.#phase = "expired";
      this.child.reset();
    });
  }

  #stop(): void {
    this.#phase = "waiting";
    this.slot.context.clock.cancelTimer(this.#timer);
  }
}

export const timeout: NodeManifest = {
  id: "Timeout",
  kind: "decorator",
  description: "Halts its child and fails if the child is still running after a time.",
  ports: { msec: millisecondsPort("The time limit in milliseconds; 0 for none") },
  create: (setup) => new Timeout(setup),
};
