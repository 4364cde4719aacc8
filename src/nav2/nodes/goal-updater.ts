import { input, output } from "../../engine/ports.js";
import type { TickResult } from "../../engine/status.js";
import { DecoratorNode, type NodeSetup } from "../../engine/tree-node.js";
import type { PoseStamped } from "../../geometry/pose.js";
import { posePort, toPoseStamped } from "../../geometry/pose-port.js";
import type { LeafDefinition } from "../../nodes/define-leaf.js";
import type { LeafHost } from "../../nodes/host.js";
import { toSeconds } from "../../ros/time.js";

class GoalUpdaterNode extends DecoratorNode {
  readonly #input = this.slot.setup.input<PoseStamped | undefined>("input_goal");
  readonly #output = this.slot.setup.output<PoseStamped>("output_goal");
  readonly #host: LeafHost;
  readonly #topic: string;

  constructor(setup: NodeSetup, host: LeafHost) {
    super(setup);
    this.#host = host;
    this.#topic = host.open({
      kind: "subscription",
      type: "geometry_msgs/msg/PoseStamped",
      name: host.robot.goalUpdaterTopic,
      qos: "match",
      delivery: "latest",
    });
  }

  protected override onTick(): TickResult {
    const given = this.#input.read();
    const heard = this.#host.latest(this.#topic);
    // An update from before the clock jumped back has a stamp that would beat every new goal's.
    const update = heard && heard.measuredS > -Infinity ? (heard.message as PoseStamped) : undefined;
    const goal = stampS(update) > stampS(given) ? update : given;
    if (goal) this.#output.write(toPoseStamped(goal, this.#host.robot.globalFrame));
    return this.child.tick();
  }
}

function stampS(pose: PoseStamped | undefined): number {
  return pose ? toSeconds(pose.header.stamp) : 0;
}

export const GoalUpdater: LeafDefinition = {
  id: "GoalUpdater",
  kind: "decorator",
  description: "Passes on the goal, or the last pose on goal_update if its stamp is later, and ticks its child.",
  ports: {
    input_goal: input(posePort.optional().describe("The goal as it was given")),
    output_goal: output(posePort.describe("The newer of the two")),
  },
  create: (setup, host) => new GoalUpdaterNode(setup, host),
};
