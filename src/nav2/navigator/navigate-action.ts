import type { PoseStamped } from "../../geometry/pose.js";
import { posesPort } from "../../geometry/pose-port.js";
import { tfBuffer } from "../../geometry/tf-buffer.js";
import type { Message } from "../../ros/message.js";
import { LoadError } from "../../runtime/load-error.js";
import type { Core } from "../../runtime/part.js";
import type { CheckedTree } from "../../runtime/tree-loader.js";
import { NAVIGATE_THROUGH_POSES, NAVIGATE_TO_POSE } from "../interfaces.js";
import { hasTrackingErrors, hasWaypointStatuses, navigatorErrorCode, WAYPOINT_STATUS } from "../releases.js";
import type { Configuration } from "./configuration.js";
import { type NavigatorSettings, suppliedKeys } from "./settings.js";

/** Why a goal is aborted before it has begun. */
export interface Refusal {
  readonly code: number;
  readonly message: string;
}

/** One of the two actions that a navigator serves: where its goals go on the blackboard, and which tree runs them. */
export class NavigateAction {
  readonly name: string;
  readonly type: string;
  /** Where its goals go on the blackboard. */
  readonly goalKey: string;
  readonly #isToPose: boolean;
  readonly #hasStatuses: boolean;
  readonly #hasTrackingErrors: boolean;
  readonly #core: Core;
  readonly #configuration: Configuration;
  /** The last tree that was read, and the main tree of that time: `~/reload` replaces it, and so outdates this. */
  #kept: { readonly tree: CheckedTree; readonly main: CheckedTree } | undefined;

  constructor(core: Core, configuration: Configuration, name: NavigatorSettings["navigators"][number]) {
    const settings = configuration.inForce;
    this.#core = core;
    this.#configuration = configuration;
    this.#isToPose = name === "navigate_to_pose";
    this.#hasStatuses = !this.#isToPose && hasWaypointStatuses(core.link);
    this.#hasTrackingErrors = hasTrackingErrors(core.link);
    this.type = this.#isToPose ? NAVIGATE_TO_POSE : NAVIGATE_THROUGH_POSES;
    this.goalKey = this.#isToPose ? settings.goal_blackboard_id : settings.goals_blackboard_id;
    this.name = core.link.open({ kind: "actionServer", type: this.type, name });
    const { trees } = core;
    core.link.checkpoint(
      name,
      () => this.#kept && { tree: trees.refer(this.#kept.tree), main: trees.refer(this.#kept.main) },
      (saved) => {
        this.#kept = saved && { tree: trees.find(saved.tree), main: trees.find(saved.main) };
      },
    );
  }

  /** The file or the ID of a goal's tree. With no goal, that of the default tree. */
  treeOf(goal: Message = {}): string {
    const byDefault = this.#isToPose
      ? this.#settings.default_nav_to_pose_bt_xml
      : this.#settings.default_nav_through_poses_bt_xml;
    return String(goal.behavior_tree || byDefault);
  }

  /** As in Nav2, a file is read again only after another has been used. Throws a `LoadError`. */
  load(name: string, ownServers: readonly string[], afresh = this.#settings.always_reload_bt_xml): CheckedTree {
    const { main } = this.#core.runs;
    const kept = this.#kept?.main === main ? this.#kept.tree : main;
    const treeId = name === main.name ? this.#core.parameters.main_tree || undefined : undefined;
    const tree = kept.name === name && !afresh ? kept : this.#core.load(name, treeId, suppliedKeys(this.#settings));
    const own = tree.needs.endpoints.find((used) => used.kind === "actionClient" && ownServers.includes(used.name));
    if (own) {
      throw new LoadError(
        `${tree.file} sends goals to ${own.name}, which this node serves, so it would replace its own goal. ` +
          "Use ComputePathToPose and FollowPath there, or run the tree in a second node.",
      );
    }
    this.#kept = { tree, main };
    return tree;
  }

  /** A goal as blackboard values in the global frame, or else what is wrong with it. */
  place(goal: Message): [key: string, value: unknown][] | Refusal {
    const { link } = this.#core;
    const tf = link.shared(tfBuffer);
    const robot = tf.robotPose();
    if (this.#isToPose && "code" in robot) return this.refusal("tf", robot.message);
    const { data: given, error } = posesPort.safeParse(this.#isToPose ? [goal.pose] : goal.poses);
    if (given === undefined)
      return this.refusal("unknown", `The goal cannot be used: ${error.issues[0]?.message.split(";")[0]}.`);
    const poses: PoseStamped[] = [];
    for (const { header, pose } of given) {
      if (header.frame_id === "") {
        return this.refusal("tf", `The goal has no frame. Set header.frame_id to "${link.robot.globalFrame}".`);
      }
      const placed = tf.toGlobal({ header, pose });
      if ("code" in placed) return this.refusal("tf", placed.message);
      poses.push({ header: { stamp: header.stamp, frame_id: link.robot.globalFrame }, pose: placed });
    }
    const statuses = poses.map((waypoint_pose, waypoint_index) => ({
      waypoint_status: WAYPOINT_STATUS.pending,
      waypoint_index,
      waypoint_pose,
    }));
    return [
      [this.#settings.goal_blackboard_id, this.#isToPose ? poses[0] : null],
      [this.#settings.goals_blackboard_id, this.#isToPose ? null : poses],
      [this.#settings.waypoint_statuses_blackboard_id, this.#hasStatuses ? statuses : null],
      [this.#settings.tracking_feedback_blackboard_id, null],
    ];
  }

  refusal(why: Parameters<typeof navigatorErrorCode>[2], message: string): Refusal {
    return { code: navigatorErrorCode(this.#core.link, this.type, why), message };
  }

  /** The fields of the feedback that depend on the action, or on the release. */
  feedbackFields(): Message {
    const { blackboard } = this.#core.runs;
    const goals = blackboard.get(this.#settings.goals_blackboard_id);
    const tracking = blackboard.get(this.#settings.tracking_feedback_blackboard_id) as Message | undefined;
    return {
      ...(!this.#isToPose && Array.isArray(goals) && { number_of_poses_remaining: goals.length }),
      ...(this.#hasStatuses && { waypoint_statuses: this.#statuses }),
      ...(this.#hasTrackingErrors && {
        position_tracking_error: tracking?.position_tracking_error ?? 0,
        heading_tracking_error: tracking?.heading_tracking_error ?? 0,
      }),
    };
  }

  /** The same for the result. As in Nav2, each pose that is still pending shares the fate of the goal. */
  resultFields(hasSucceeded: boolean): Message {
    if (!this.#hasStatuses) return {};
    const waypoint_status = hasSucceeded ? WAYPOINT_STATUS.completed : WAYPOINT_STATUS.failed;
    return {
      waypoint_statuses: this.#statuses.map((status) =>
        status.waypoint_status === WAYPOINT_STATUS.pending ? { ...status, waypoint_status } : status,
      ),
    };
  }

  get #settings(): Configuration["inForce"] {
    return this.#configuration.inForce;
  }

  /** A tree can write anything to their key, and the result must still be sent. */
  get #statuses(): Message[] {
    const statuses = this.#core.runs.blackboard.get(this.#settings.waypoint_statuses_blackboard_id);
    return Array.isArray(statuses) ? statuses.filter((status) => status?.waypoint_status !== undefined) : [];
  }
}
