import {
  type FailureReason,
  type NodeContext,
  type PoseMessage,
  type PoseStamped,
  type TfBuffer,
  toPoseStamped,
} from "../../node-api.js";

type Node = Pick<NodeContext, "robot">;

/** A pose as a message: one with no frame is in the global frame. */
export function stamped(pose: PoseStamped, node: Node): PoseStamped;
export function stamped(pose: PoseStamped | undefined, node: Node): PoseStamped | undefined;
export function stamped(pose: PoseStamped | undefined, { robot }: Node): PoseStamped | undefined {
  return pose && toPoseStamped(pose, robot.globalFrame);
}

export function allStamped(poses: readonly PoseStamped[], node: Node): PoseStamped[] {
  return poses.map((pose) => stamped(pose, node));
}

/** The robot's pose in a frame. Where a frame is not given, the parameters name it. */
export function robotIn(
  tf: TfBuffer,
  { robot }: Node,
  frame: string | undefined,
  base: string | undefined,
): PoseMessage | FailureReason {
  return tf.lookup(frame || robot.globalFrame, base || robot.robotBaseFrame);
}
