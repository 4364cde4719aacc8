import type { LeafDefinition } from "../../node-api.js";
import { batteryNodes } from "./battery.js";
import { behaviorNodes } from "./behaviors.js";
import { controllerNodes } from "./controller.js";
import { costmapNodes } from "./costmaps.js";
import { goalChangeNodes } from "./goal-changes.js";
import { goalListNodes } from "./goal-lists.js";
import { GoalUpdater } from "./goal-updater.js";
import { motionNodes } from "./motion.js";
import { pathChangeNodes } from "./path-changes.js";
import { pathProgressNodes } from "./path-progress.js";
import { pathValidityNodes } from "./path-validity.js";
import { pathNodes } from "./paths.js";
import { PauseResumeController } from "./pause-resume.js";
import { plannerNodes } from "./planner.js";
import { poseNodes } from "./poses.js";
import { rateControllers } from "./rate-controllers.js";
import { recoveryConditions } from "./recovery-conditions.js";
import { routeNodes } from "./routes.js";
import { selectorNodes } from "./selectors.js";
import { switchNodes } from "./switches.js";
import { taskNodes } from "./tasks.js";
import { TimeExpired } from "./time-expired.js";

/** Those of our first release. A user's version 3 tree that shares the ID of any other is still called by that tag. */
const FIRST_IDS = new Set([
  ...["ComputePathToPose", "ComputePathThroughPoses", "IsPathValid", "FollowPath", "CancelControl"],
  ...["Spin", "BackUp", "DriveOnHeading", "Wait", "ClearEntireCostmap"],
  ...["ControllerSelector", "PlannerSelector", "WouldAControllerRecoveryHelp", "WouldAPlannerRecoveryHelp"],
  ...["GoalUpdated", "GlobalUpdatedGoal", "GoalUpdatedController", "GoalUpdater", "RemovePassedGoals"],
  ...["DistanceController", "SpeedController", "PathExpiringTimer", "PathLongerOnApproach", "TruncatePath"],
]);

/** Every node of Nav2 from Humble to Lyrical, apart from the controls that need no ROS and are built into the engine. */
export const nav2Leaves: readonly LeafDefinition[] = [
  ...[plannerNodes, routeNodes, controllerNodes, behaviorNodes, taskNodes, costmapNodes, switchNodes].flat(),
  ...[selectorNodes, recoveryConditions, pathValidityNodes, pathNodes, pathProgressNodes, pathChangeNodes].flat(),
  ...[goalListNodes, goalChangeNodes, poseNodes, batteryNodes, motionNodes, rateControllers].flat(),
  ...[GoalUpdater, TimeExpired, PauseResumeController],
].map((leaf) => (FIRST_IDS.has(leaf.id) ? leaf : { ...leaf, yieldsItsId: true }));
