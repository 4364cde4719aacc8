import type { LeafDefinition } from "../../nodes/define-leaf.js";
import { BackUp, DriveOnHeading, Spin, Wait } from "./behaviors.js";
import { ClearEntireCostmap } from "./clear-entire-costmap.js";
import { CancelControl, FollowPath } from "./controller.js";
import { DistanceController } from "./distance-controller.js";
import { GlobalUpdatedGoal, GoalUpdated, GoalUpdatedController } from "./goal-changes.js";
import { GoalUpdater } from "./goal-updater.js";
import { IsPathValid } from "./is-path-valid.js";
import { PathExpiringTimer, PathLongerOnApproach } from "./path-changes.js";
import { ComputePathThroughPoses, ComputePathToPose } from "./planner.js";
import { WouldAControllerRecoveryHelp, WouldAPlannerRecoveryHelp } from "./recovery-conditions.js";
import { RemovePassedGoals } from "./remove-passed-goals.js";
import { ControllerSelector, PlannerSelector } from "./selectors.js";
import { SpeedController } from "./speed-controller.js";
import { TruncatePath } from "./truncate-path.js";

/** The nodes of Nav2's stock trees, apart from the controls that need no ROS and are built into the engine. */
export const nav2Leaves: readonly LeafDefinition[] = [
  ...[ComputePathToPose, ComputePathThroughPoses, IsPathValid, FollowPath, CancelControl],
  ...[Spin, BackUp, DriveOnHeading, Wait, ClearEntireCostmap],
  ...[ControllerSelector, PlannerSelector, WouldAControllerRecoveryHelp, WouldAPlannerRecoveryHelp],
  ...[GoalUpdated, GlobalUpdatedGoal, GoalUpdatedController, GoalUpdater, RemovePassedGoals],
  ...[DistanceController, SpeedController, PathExpiringTimer, PathLongerOnApproach, TruncatePath],
];
