import { posePort, posesPort, toStamp, z } from "../../node-api.js";
import { BASE, NAVIGATE_THROUGH_POSES, NAVIGATE_TO_POSE } from "../interfaces.js";
import { FOLLOW_OBJECT_ERRORS, poseList } from "../releases.js";
import { optionalText } from "./common-ports.js";
import { allStamped, stamped } from "./frames.js";
import { defineCancel, defineNav2Action } from "./nav2-action.js";

const followObject = {
  type: "nav2_msgs/action/FollowObject",
  server: "follow_object",
  timeoutCode: 904,
  resource: BASE,
  errorNames: FOLLOW_OBJECT_ERRORS,
};

const behavior_tree = optionalText.describe("The navigator's tree, if not its default");
const dock_type = optionalText.describe("The dock's plugin, if there are several");
const success = z.boolean().describe("The server's own verdict");

/** Whole tasks, which a server of Nav2 sees through by itself. */
export const taskNodes = [
  defineNav2Action({
    id: "NavigateToPose",
    description: "Has Nav2's navigator drive to a pose.",
    action: { type: NAVIGATE_TO_POSE, server: "navigate_to_pose", timeoutCode: 9003, resource: BASE },
    inputs: { goal: posePort.describe("Where to drive to"), behavior_tree },
    toGoal: ({ goal, behavior_tree }, leaf) => ({ pose: stamped(goal, leaf), behavior_tree }),
  }),
  defineNav2Action({
    id: "NavigateThroughPoses",
    description: "Has Nav2's navigator drive through a list of poses.",
    action: { type: NAVIGATE_THROUGH_POSES, server: "navigate_through_poses", timeoutCode: 9103, resource: BASE },
    inputs: { goals: posesPort.describe("The poses to drive through"), behavior_tree },
    toGoal: ({ goals, behavior_tree }, leaf) => ({
      poses: poseList(leaf, NAVIGATE_THROUGH_POSES, "poses", allStamped(goals, leaf)),
      behavior_tree,
    }),
  }),
  defineNav2Action({
    id: "DockRobot",
    description: "Has Nav2's docking server drive to a dock, and dock there.",
    action: { type: "nav2_msgs/action/DockRobot", server: "dock_robot", timeoutCode: 907, resource: BASE },
    inputs: {
      use_dock_id: z.boolean().default(true).describe("Go by dock_id, and not by dock_pose and dock_type"),
      dock_id: optionalText.describe("A dock of the server's database"),
      dock_pose: posePort.optional().describe("Where the dock is"),
      dock_type,
      max_staging_time: z.number().default(1000).describe("Seconds to reach the staging pose, with dock_pose"),
      navigate_to_staging_pose: z.boolean().default(true).describe("Drive to the staging pose first"),
    },
    outputs: { success, num_retries: z.int().describe("How often the approach was tried again") },
    needs: ({ use_dock_id }) => [use_dock_id ? "dock_id" : "dock_pose"],
    toGoal: ({ use_dock_id, dock_id, dock_pose, dock_type, max_staging_time, navigate_to_staging_pose }, leaf) => ({
      use_dock_id,
      ...(use_dock_id ? { dock_id } : { dock_pose: stamped(dock_pose, leaf), dock_type, max_staging_time }),
      navigate_to_staging_pose,
    }),
    onEnd: (_, answer) => ({ success: answer?.success, num_retries: answer?.num_retries }),
  }),
  defineNav2Action({
    id: "UndockRobot",
    description: "Has Nav2's docking server back the robot off its dock.",
    action: { type: "nav2_msgs/action/UndockRobot", server: "undock_robot", timeoutCode: 907, resource: BASE },
    inputs: { dock_type, max_undocking_time: z.number().default(30).describe("Seconds before the server gives up") },
    outputs: { success },
    toGoal: ({ dock_type, max_undocking_time }) => ({ dock_type, max_undocking_time }),
    onEnd: (_, answer) => ({ success: answer?.success }),
  }),
  defineNav2Action({
    id: "FollowObject",
    description: "Has Nav2's following server follow something that moves.",
    action: followObject,
    inputs: {
      pose_topic: z.string().default("dynamic_pose").describe("The topic with the object's pose"),
      tracked_frame: optionalText.describe("The object's frame, if pose_topic is empty"),
      max_duration: z.number().default(0).describe("Seconds to follow for, or 0 for no limit"),
    },
    outputs: { total_elapsed_time: z.unknown().describe("How long it followed, as a Duration message") },
    toGoal: ({ pose_topic, tracked_frame, max_duration }) => ({
      pose_topic,
      tracked_frame,
      max_duration: toStamp(max_duration),
    }),
    onEnd: (_, answer) => ({ total_elapsed_time: answer?.total_elapsed_time }),
  }),
  defineCancel("CancelFollowObject", followObject),
];
