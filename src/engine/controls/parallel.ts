import { z } from "zod";
import type { PortReader } from "../bound-ports.js";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import { isFinished, type Outcome, type TickResult } from "../status.js";
import { ControlNode, TickError } from "../tree-node.js";

/** A control node that runs its children side by side, and ticks each until it has finished once. */
export abstract class SideBySide extends ControlNode {
  override readonly memory = {
    successes: 0,
    failures: 0,
    outcomes: this.slot.children.map((): Outcome | null => null),
  };

  /** Ticks a child unless it has finished, and counts its outcome. Returns whether it was skipped. */
  protected tickOnce(position: number): boolean {
    const { memory } = this;
    if (memory.outcomes[position] !== null) return false;
    const result = this.childAt(position).tick();
    if (isFinished(result)) memory.outcomes[position] = result;
    if (result === "SUCCESS") memory.successes++;
    if (result === "FAILURE") memory.failures++;
    return result === "SKIPPED";
  }

  /** Reads a number of children, where -1 is all of them, -2 all but one, and so on. */
  protected threshold(reader: PortReader<number>): number {
    const count = reader.read();
    const { length } = this.slot.children;
    if (count > length)
      throw new TickError(`${reader.binding.name} is ${count}, but there are only ${length} children`);
    return count < 0 ? Math.max(length + count + 1, 0) : count;
  }

  protected end(outcome: Outcome): Outcome {
    this.onHalt();
    return this.finish(outcome);
  }

  protected override onHalt(): void {
    const { memory } = this;
    memory.successes = 0;
    memory.failures = 0;
    memory.outcomes.fill(null);
  }
}

class Parallel extends SideBySide {
  readonly #successCount = this.slot.setup.input<number>("success_count");
  readonly #failureCount = this.slot.setup.input<number>("failure_count");

  protected override onTick(): TickResult {
    const { memory } = this;
    const { length } = this.slot.children;
    const needed = this.threshold(this.#successCount);
    const fatal = this.threshold(this.#failureCount);
    const skipsCount = this.#successCount.read() < 0;
    this.slot.setState("RUNNING");
    let skipped = 0;
    for (let position = 0; position < length; position++) {
      if (this.tickOnce(position)) skipped++;
      if (memory.successes + (skipsCount ? skipped : 0) >= needed) return this.end("SUCCESS");
      if (length - memory.failures < needed || memory.failures === fatal) return this.end("FAILURE");
    }
    return skipped === length ? "SKIPPED" : "RUNNING";
  }
}

class ParallelAll extends SideBySide {
  readonly #maxFailures = this.slot.setup.input<number>("max_failures");

  protected override onTick(): TickResult {
    const { memory } = this;
    const { length } = this.slot.children;
    const fatal = this.threshold(this.#maxFailures);
    this.slot.setState("RUNNING");
    let skipped = 0;
    for (let position = 0; position < length; position++) if (this.tickOnce(position)) skipped++;
    if (skipped === length) return "SKIPPED";
    if (skipped + memory.successes + memory.failures < length) return "RUNNING";
    return this.end(memory.failures >= fatal ? "FAILURE" : "SUCCESS");
  }
}

export const parallel: NodeManifest = {
  id: "Parallel",
  kind: "control",
  description: "Runs its children side by side until enough have succeeded or failed, then halts the rest.",
  ports: {
    success_count: input(z.int().default(-1).describe("Successes that make it succeed; -1 for all")),
    failure_count: input(z.int().default(1).describe("Failures that make it fail; -1 for all")),
  },
  create: (setup) => new Parallel(setup),
};

export const parallelAll: NodeManifest = {
  id: "ParallelAll",
  kind: "control",
  description: "Runs its children side by side until every one has finished.",
  ports: { max_failures: input(z.int().default(1).describe("Failures that make it fail; -1 for all")) },
  create: (setup) => new ParallelAll(setup),
};
