import {
  chain,
  distance,
  type FailureReason,
  type Point2D,
  type PoseStamped,
  posePort,
  type TfBuffer,
  toStamp,
  z,
} from "../../node-api.js";
import { framePorts } from "./common-ports.js";
import { robotIn, stamped } from "./frames.js";
import { defineInstantLeaf, fireOnce, isFalse, startsAfresh } from "./instant-leaf.js";

const frame = z.string().min(1);

/** The nodes that ask TF. */
export const poseNodes = [
  defineInstantLeaf({
    id: "GetCurrentPose",
    description: "Gives the robot's pose.",
    inputs: framePorts,
    outputs: { current_pose: z.unknown().meta({ typeName: "pose", description: "In the global frame" }) },
    setup: (leaf) => leaf.tf(),
    run({ global_frame, robot_base_frame }, leaf, tf) {
      const pose = robotIn(tf, leaf, global_frame, robot_base_frame);
      if ("code" in pose) return pose;
      leaf.write({
        current_pose: stamped({ header: { stamp: toStamp(leaf.nowS), frame_id: global_frame ?? "" }, pose }, leaf),
      });
      return "SUCCESS";
    },
  }),
  defineInstantLeaf({
    id: "GoalReached",
    kind: "condition",
    description: "Succeeds when the robot is within the parameter goal_reached_tol of a goal, whatever its heading.",
    inputs: {
      goal: posePort.describe("The goal"),
      global_frame: framePorts.global_frame.describe("The frame of a goal that names none"),
      robot_base_frame: framePorts.robot_base_frame,
    },
    setup: (leaf) => leaf.tf(),
    run({ goal, global_frame, robot_base_frame }, leaf, tf) {
      const robot = robotIn(tf, leaf, goal.header.frame_id || global_frame, robot_base_frame);
      return "code" in robot ? robot : within(robot.position, goal.pose.position, leaf.robot.goalReachedTolM);
    },
  }),
  defineInstantLeaf({
    id: "ArePosesNear",
    kind: "condition",
    description: "Succeeds when two poses are close together, whatever their headings.",
    inputs: {
      ref_pose: posePort.describe("One pose"),
      target_pose: posePort.describe("The other"),
      tolerance: z.number().default(0.5).describe("Metres"),
      global_frame: framePorts.global_frame,
    },
    setup: (leaf) => leaf.tf({ wait: false }),
    run({ ref_pose, target_pose, tolerance, global_frame }, leaf, tf) {
      const [one, other] = [stamped(ref_pose, leaf), stamped(target_pose, leaf)];
      const shared = one.header.frame_id === other.header.frame_id && one.header.frame_id;
      const frame = shared || global_frame || leaf.robot.globalFrame;
      const [a, b] = [positionIn(tf, frame, one), positionIn(tf, frame, other)];
      if ("code" in a) return a;
      return "code" in b ? b : within(a, b, Math.abs(tolerance));
    },
  }),
  defineInstantLeaf({
    id: "DistanceTraveled",
    kind: "condition",
    description: "Succeeds once each time that the robot is far enough from where it started, or last succeeded.",
    inputs: { distance: z.number().default(1).describe("Metres, in a straight line"), ...framePorts },
    memory: { start: null as Point2D | null },
    setup: (leaf) => leaf.tf(),
    run({ distance: wantedM, global_frame, robot_base_frame }, leaf, tf) {
      const { memory } = leaf;
      if (startsAfresh(leaf)) memory.start = null;
      const robot = robotIn(tf, leaf, global_frame, robot_base_frame);
      if ("code" in robot) return robot;
      const isFar = memory.start !== null && distance(memory.start, robot.position) >= wantedM;
      if (isFar || memory.start === null) memory.start = robot.position;
      return isFar ? fireOnce(leaf) : isFalse(`The robot has moved less than ${wantedM} m.`);
    },
  }),
  defineInstantLeaf({
    id: "TransformAvailable",
    kind: "condition",
    description: "Succeeds once TF has had a transform between two frames, and from then on for the rest of the run.",
    inputs: { child: frame.describe("One frame"), parent: frame.describe("The other") },
    memory: { wasFound: false },
    setup: (leaf) => leaf.tf({ wait: false }),
    run({ child, parent }, { memory }, tf) {
      const transform = memory.wasFound ? undefined : tf.lookup(parent, child);
      if (transform && "code" in transform) return transform;
      memory.wasFound = true;
      return "SUCCESS";
    },
  }),
  defineInstantLeaf({
    id: "InitialPoseReceived",
    kind: "condition",
    description: "Succeeds if a flag is set. As in Nav2, nothing sets it for you.",
    inputs: { initial_pose_received: z.boolean().optional().describe("The key initial_pose_received, unless given") },
    run: ({ initial_pose_received }, leaf) =>
      (initial_pose_received ?? leaf.readKey("initial_pose_received"))
        ? "SUCCESS"
        : isFalse("initial_pose_received is not true."),
  }),
];

function positionIn(tf: TfBuffer, frame: string, { header, pose }: PoseStamped): Point2D | FailureReason {
  const transform = tf.lookup(frame, header.frame_id, header.stamp);
  return "code" in transform ? transform : chain(transform, pose).position;
}

function within(a: Point2D, b: Point2D, limitM: number): "SUCCESS" | FailureReason {
  const apartM = distance(a, b);
  return apartM <= limitM
    ? "SUCCESS"
    : isFalse(`The distance is ${apartM.toFixed(2)} m, and the limit is ${limitM} m.`);
}
