import { z } from "zod";
import type { NodeManifest } from "../manifest.js";
import { input } from "../ports.js";
import type { TickResult } from "../status.js";
import { type Attempt, ControlNode, type TreeNode } from "../tree-node.js";
import { RoundRobin } from "./round-robin.js";

class RecoveryNode extends ControlNode {
  readonly #retriesPort = this.slot.setup.input<number>("number_of_retries");
  readonly #rotations = this.children.slice(1).flatMap(rotationsIn);
  override readonly memory = { maxRetries: 1, retries: 0, isRecovering: false };

  override get attempt(): Attempt | undefined {
    return this.state === "RUNNING" ? { attempt: this.memory.retries + 1, of: this.memory.maxRetries + 1 } : undefined;
  }

  protected override onTick(): TickResult {
    const { memory } = this;
    memory.maxRetries = this.#retriesPort.tryRead() ?? memory.maxRetries;
    this.requireChildCount();
    this.slot.setState("RUNNING");
    const main = this.childAt(0);
    const recovery = this.childAt(1);
    for (let rounds = 1; memory.retries <= memory.maxRetries; rounds++) {
      if (!memory.isRecovering) {
        const result = main.tick();
        if (result === "RUNNING") return result;
        if (result === "SUCCESS") this.#rewindRecoveries();
        if (result !== "FAILURE" || memory.retries >= memory.maxRetries) return this.#end(result);
        main.reset();
        memory.isRecovering = true;
      }
      const result = recovery.tick();
      if (result === "RUNNING") return result;
      if (result === "FAILURE") break;
      recovery.reset();
      memory.isRecovering = false;
      if (result === "SKIPPED") return "FAILURE";
      memory.retries++;
      if (!this.mayGoRound(rounds)) return "RUNNING";
    }
    return this.#end("FAILURE");
  }

  protected override onHalt(): void {
    this.memory.retries = 0;
    this.memory.isRecovering = false;
  }

  /** The next trouble starts again from the first recovery, which is the mildest. */
  #rewindRecoveries(): void {
    this.childAt(1).reset();
    for (const rotation of this.#rotations) rotation.rewind();
  }

  #end(result: TickResult): TickResult {
    this.onHalt();
    this.slot.resetChildren();
    if (result === "SKIPPED") this.slot.setState("IDLE");
    return result;
  }
}

/** The RoundRobin nodes in a recovery branch, apart from those that another RecoveryNode looks after. */
function rotationsIn(node: TreeNode): RoundRobin[] {
  const below = node instanceof RecoveryNode ? [] : node.children.flatMap(rotationsIn);
  return node instanceof RoundRobin && node.rewindsAfterRecovery ? [node, ...below] : below;
}

/** Nav2 ignores a negative number, rather than taking it as no limit. */
const retries = z.int().min(0).default(1).meta({ description: "How many recoveries at most", lenient: true });

export const recoveryNode: NodeManifest = {
  id: "RecoveryNode",
  kind: "control",
  description: "When its first child fails, runs the second to recover and then tries the first again.",
  ports: { number_of_retries: input(retries) },
  childCount: { min: 2, max: 2 },
  create: (setup) => new RecoveryNode(setup),
};
