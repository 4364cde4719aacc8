/** All that a plugin can import to define nodes. Nav2's nodes and the navigation leaves import nothing else. */
export { z } from "zod";
export type { NodeState, TickResult } from "./engine/status.js";
export { isSameData } from "./engine/values.js";
export { smoothedSpeed } from "./geometry/odometry.js";
export { EMPTY_PATH, type Path, pathLength, pathPort } from "./geometry/path.js";
export {
  distance,
  headingRad,
  type Point2D,
  type Pose2D,
  type PoseMessage,
  type PoseStamped,
  toPose2D,
  toPoseMessage,
} from "./geometry/pose.js";
export { posePort, posesPort, toPoseStamped, type Waypoint } from "./geometry/pose-port.js";
export { chain } from "./geometry/transform.js";
export type { FailureReason } from "./goals/failure-reason.js";
export type { ActionClient, GoalEnd } from "./nodes/action-client.js";
export { defineActionLeaf } from "./nodes/action-leaf.js";
export { defineAsyncLeaf } from "./nodes/async-leaf.js";
export { defineLeaf, type LeafSpec } from "./nodes/define-leaf.js";
export { type ControlContext, type DecoratorContext, defineControl, defineDecorator } from "./nodes/define-parent.js";
export { defineEventLeaf } from "./nodes/event-leaf.js";
export type { SharedContext, TopicReader } from "./nodes/host.js";
export type { Ending, None, Shape, Steps, Values } from "./nodes/leaf.js";
export type { NodeContext, TfBuffer } from "./nodes/node-context.js";
export type { LeafDefinition } from "./nodes/node-definition.js";
export { definePublishLeaf } from "./nodes/publish-leaf.js";
export type { ServiceClient } from "./nodes/service-client.js";
export { defineServiceLeaf } from "./nodes/service-leaf.js";
export { defineTopicLeaf } from "./nodes/topic-leaf.js";
export type { Message, MessageSchema } from "./ros/message.js";
export { type Stamp, toSeconds, toStamp } from "./ros/time.js";
