import type { Timer } from "../clock.js";
import { millisecondsPort } from "../common-ports.js";
import type { NodeManifest } from "../manifest.js";
import { isFinished, type TickResult } from "../status.js";
import { DecoratorNode } from "../tree-node.js";

interface Timing {
  phase: "waiting" | "timing" | "expired";
  timedMs: number;
  /** Null while no timer is set. */
  dueMs: number | null;
}

export class Timeout extends DecoratorNode {
  readonly #limitMs = this.slot.setup.input<number>("msec");
  override readonly memory: Timing = { phase: "waiting", timedMs: 0, dueMs: null };
  #timer: Timer | undefined;

  protected override onTick(): TickResult {
    const { memory } = this;
    const limitMs = this.#limitMs.read();
    if (memory.phase === "waiting") this.#start(limitMs);
    if (memory.phase === "expired") {
      this.#stop();
      return this.fail("TIMEOUT", `${this.child.node.name} did not finish within ${memory.timedMs} ms`);
    }
    const result = this.child.tick();
    if (isFinished(result)) this.#stop();
    return result;
  }

  protected override onHalt(): void {
    this.#stop();
  }

  override onResume(): void {
    this.#setTimer(this.memory.dueMs);
  }

  #start(limitMs: number): void {
    this.memory.phase = "timing";
    this.memory.timedMs = limitMs;
    this.slot.setState("RUNNING");
    if (limitMs > 0) this.#setTimer(this.slot.context.clock.nowMs + limitMs);
  }

  #stop(): void {
    this.memory.phase = "waiting";
    this.#setTimer(null);
  }

  #setTimer(dueMs: number | null): void {
    const { clock } = this.slot.context;
    clock.cancelTimer(this.#timer);
    this.memory.dueMs = dueMs;
    this.#timer = dueMs === null ? undefined : clock.startTimerAt(dueMs, () => this.#expire());
  }

  #expire(): void {
    this.memory.dueMs = null;
    if (this.child.state !== "RUNNING") return;
    this.memory.phase = "expired";
    this.child.reset();
  }
}

export const timeout: NodeManifest = {
  id: "Timeout",
  kind: "decorator",
  description: "Halts its child and fails if the child is still running after a time.",
  ports: { msec: millisecondsPort("The time limit in milliseconds; 0 for none") },
  create: (setup) => new Timeout(setup),
};
