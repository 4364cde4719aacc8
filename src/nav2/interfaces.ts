/** The resource that everything which drives the robot holds. */
export const BASE = "base";

export const NAVIGATE_TO_POSE = "nav2_msgs/action/NavigateToPose";
export const NAVIGATE_THROUGH_POSES = "nav2_msgs/action/NavigateThroughPoses";
export const COMPUTE_PATH_TO_POSE = "nav2_msgs/action/ComputePathToPose";
export const COMPUTE_PATH_THROUGH_POSES = "nav2_msgs/action/ComputePathThroughPoses";
export const FOLLOW_PATH = "nav2_msgs/action/FollowPath";
export const SPIN = "nav2_msgs/action/Spin";
export const IS_PATH_VALID = "nav2_msgs/srv/IsPathValid";
