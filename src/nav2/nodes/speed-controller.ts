import { z } from "zod";
import { input } from "../../engine/ports.js";
import type { TickResult } from "../../engine/status.js";
import { DecoratorNode, type NodeSetup } from "../../engine/tree-node.js";
import { smoothedSpeed } from "../../geometry/odometry.js";
import type { LeafDefinition } from "../../nodes/define-leaf.js";
import type { LeafHost } from "../../nodes/host.js";
import { watchedGoalPorts, watchGoal } from "./goal-changes.js";

class SpeedControllerNode extends DecoratorNode {
  readonly #goalHasChanged = watchGoal(this.slot.setup);
  readonly #minRate = this.slot.setup.input<number>("min_rate");
  readonly #maxRate = this.slot.setup.input<number>("max_rate");
  readonly #minSpeed = this.slot.setup.input<number>("min_speed");
  readonly #maxSpeed = this.slot.setup.input<number>("max_speed");
  readonly #speed: () => number;
  #dueMs = 0;

  constructor(setup: NodeSetup, host: LeafHost) {
    super(setup);
    this.#speed = host.shared(smoothedSpeed);
  }

  protected override onTick(): TickResult {
    const { nowMs } = this.slot.context.clock;
    const childRuns = this.child.state === "RUNNING";
    const isFirst = (!childRuns && this.#goalHasChanged()) || this.state === "IDLE";
    const isDue = isFirst || nowMs >= this.#dueMs;
    if (isDue) this.#dueMs = nowMs + 1000 / (isFirst ? this.#maxRate.read() : this.#rateHz());
    this.slot.setState("RUNNING");
    return isDue || childRuns ? this.child.tick() : "RUNNING";
  }

  #rateHz(): number {
    const [minRate, maxRate, minSpeed] = [this.#minRate.read(), this.#maxRate.read(), this.#minSpeed.read()];
    const share = (this.#speed() - minSpeed) / (this.#maxSpeed.read() - minSpeed);
    return Math.max(minRate, Math.min(maxRate, minRate + (share * (maxRate - minRate) || 0)));
  }
}

export const SpeedController: LeafDefinition = {
  id: "SpeedController",
  kind: "decorator",
  description: "Starts its child at a rate that rises with the robot's speed, and at once for a new goal.",
  ports: {
    min_rate: input(z.number().positive().default(0.1).describe("Starts a second at min_speed")),
    max_rate: input(z.number().positive().default(1).describe("Starts a second at max_speed")),
    min_speed: input(z.number().default(0).describe("Metres a second")),
    max_speed: input(z.number().default(0.5).describe("Metres a second")),
    ...watchedGoalPorts,
  },
  create: (setup, host) => new SpeedControllerNode(setup, host),
};
