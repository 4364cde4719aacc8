import { smoothedSpeed } from "../../geometry/odometry.js";
import { isPath, nearestPose, pathLength } from "../../geometry/path.js";
import { tfBuffer } from "../../geometry/tf-buffer.js";
import type { LeafHost } from "../../nodes/host.js";
import type { Message } from "../../ros/message.js";
import { toStamp } from "../../ros/time.js";
import type { Core } from "../../runtime/part.js";
import { NAVIGATE_THROUGH_POSES } from "../interfaces.js";
import { type NavigatorSettings, RECOVERIES_KEY } from "./settings.js";

/** At or below either of these, Nav2 makes no estimate of the time left. */
const STANDSTILL_M_PER_S = 0.01;
const ARRIVED_M = 0.1;
const MAX_INT16 = 2 ** 15 - 1;

/** Starts listening to what feedback is made from. */
export function listenForFeedback(host: LeafHost): void {
  host.shared(tfBuffer);
  host.shared(smoothedSpeed);
}

/** Nav2's feedback on a goal of this action type that began at `startS`. There is none while the robot's pose is unknown. */
export function feedbackOf(
  { link, runs }: Core,
  settings: NavigatorSettings,
  type: string,
  startS: number,
): Message | undefined {
  const pose = link.shared(tfBuffer).robotPose();
  if ("code" in pose) return undefined;
  const path = runs.blackboard.get(settings.path_blackboard_id);
  const goals = runs.blackboard.get(settings.goals_blackboard_id);
  const remainingM = isPath(path) ? pathLength(path, nearestPose(path, pose.position)) : 0;
  const speed = link.shared(smoothedSpeed)();
  const canEstimate = speed > STANDSTILL_M_PER_S && remainingM > ARRIVED_M;
  return {
    current_pose: { header: { stamp: toStamp(link.nowS), frame_id: link.robot.globalFrame }, pose },
    navigation_time: toStamp(link.nowS - startS),
    estimated_time_remaining: toStamp(canEstimate ? remainingM / speed : 0),
    number_of_recoveries: Math.min(Number(runs.blackboard.get(RECOVERIES_KEY)) || 0, MAX_INT16),
    distance_remaining: remainingM,
    ...(type === NAVIGATE_THROUGH_POSES && Array.isArray(goals) && { number_of_poses_remaining: goals.length }),
  };
}
