import { z } from "zod";
import { input } from "../../engine/ports.js";
import type { TickResult } from "../../engine/status.js";
import { DecoratorNode, type NodeSetup } from "../../engine/tree-node.js";
import { distance, ORIGIN, type Point2D } from "../../geometry/pose.js";
import { awaitRobotPose, type TfBuffer } from "../../geometry/tf-buffer.js";
import type { LeafDefinition } from "../../nodes/define-leaf.js";
import type { LeafHost, RobotSettings } from "../../nodes/host.js";
import { framePorts } from "./common-ports.js";

class DistanceControllerNode extends DecoratorNode {
  readonly #distance = this.slot.setup.input<number>("distance");
  readonly #globalFrame = this.slot.setup.input<string>("global_frame");
  readonly #baseFrame = this.slot.setup.input<string>("robot_base_frame");
  readonly #robot: RobotSettings;
  readonly #tf: TfBuffer;
  #start: Point2D = ORIGIN;

  constructor(setup: NodeSetup, host: LeafHost) {
    super(setup);
    this.#robot = host.robot;
    this.#tf = awaitRobotPose(host);
  }

  protected override onTick(): TickResult {
    const robot = this.#tf.lookup(
      this.#globalFrame.tryRead() || this.#robot.globalFrame,
      this.#baseFrame.tryRead() || this.#robot.robotBaseFrame,
    );
    if ("code" in robot) {
      this.child.reset();
      return this.fail(robot.code, robot.message);
    }
    const isFirst = this.state === "IDLE";
    if (isFirst) this.#start = robot.position;
    this.slot.setState("RUNNING");
    const isDue = isFirst || distance(this.#start, robot.position) >= this.#distance.read();
    if (!isDue && this.child.state !== "RUNNING") return "RUNNING";
    const result = this.child.tick();
    if (result === "SUCCESS") this.#start = robot.position;
    return result;
  }
}

export const DistanceController: LeafDefinition = {
  id: "DistanceController",
  kind: "decorator",
  description: "Starts its child at first, and whenever the robot is far enough from where the child last succeeded.",
  ports: {
    distance: input(z.number().default(1).describe("Metres, in a straight line")),
    global_frame: input(framePorts.global_frame),
    robot_base_frame: input(framePorts.robot_base_frame),
  },
  create: (setup, host) => new DistanceControllerNode(setup, host),
};
