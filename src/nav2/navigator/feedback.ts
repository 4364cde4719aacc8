import { meanSpeed } from "../../geometry/odometry.js";
import { tfBuffer } from "../../geometry/tf-buffer.js";
import type { LeafHost } from "../../nodes/host.js";
import type { Message } from "../../ros/message.js";
import { toStamp } from "../../ros/time.js";
import { unwatched } from "../../runtime/lazy-fields.js";
import type { Core } from "../../runtime/part.js";
import type { NavigateAction } from "./navigate-action.js";
import { PathProgress } from "./path-progress.js";
import { type NavigatorSettings, RECOVERIES_KEY } from "./settings.js";

const PERIOD_MS = 50;
/** At or below either of these, Nav2 makes no estimate of the time left. */
const STANDSTILL_M_PER_S = 0.01;
const ARRIVED_M = 0.1;
const MAX_INT16 = 2 ** 15 - 1;

/** A `SharedState`. Feedback decides nothing, so a recording can do without the odometry that it is made from. */
function reportedSpeed(host: LeafHost): () => number {
  return meanSpeed(host, unwatched);
}

/** Starts listening to what feedback is made from. */
export function listenForFeedback(host: LeafHost): void {
  host.shared(tfBuffer);
  host.shared(reportedSpeed);
}

/** Nav2's feedback on one goal, which begins now. */
export class Feedback {
  readonly #core: Core;
  readonly #settings: NavigatorSettings;
  readonly #action: NavigateAction;
  readonly #startS: number;
  #progress = new PathProgress(undefined);
  #dueMs: number;
  #recoveries = 0;

  constructor(core: Core, settings: NavigatorSettings, action: NavigateAction) {
    this.#core = core;
    this.#settings = settings;
    this.#action = action;
    this.#startS = core.link.monotonicS;
    this.#dueMs = core.link.steadyMs;
  }

  /** Call it in every step. It asks late, so that feedback mostly leaves with a tick that was coming anyway. */
  askForTick(): void {
    const { link, pacer } = this.#core;
    pacer.tickIn(this.#dueMs + PERIOD_MS - pacer.tickPeriodMs - link.steadyMs);
  }

  /** The next message, if one is due or a recovery has begun. There is none while the robot's pose is unknown. */
  next(): Message | undefined {
    const { link, runs } = this.#core;
    const recoveries = Math.min(Number(runs.blackboard.get(RECOVERIES_KEY)) || 0, MAX_INT16);
    if (link.steadyMs < this.#dueMs && recoveries === this.#recoveries) return undefined;
    const pose = link.shared(tfBuffer).robotPose();
    if ("code" in pose) return undefined;
    if (link.steadyMs >= this.#dueMs) this.#dueMs = Math.max(this.#dueMs + PERIOD_MS, link.steadyMs);
    this.#recoveries = recoveries;
    const path = runs.blackboard.get(this.#settings.path_blackboard_id);
    if (path !== this.#progress.path) this.#progress = new PathProgress(path);
    const remainingM = this.#progress.advance(pose.position);
    const speed = link.shared(reportedSpeed)();
    const canEstimate = speed > STANDSTILL_M_PER_S && remainingM > ARRIVED_M;
    return {
      current_pose: { header: { stamp: toStamp(link.nowS), frame_id: link.robot.globalFrame }, pose },
      navigation_time: toStamp(link.monotonicS - this.#startS),
      estimated_time_remaining: toStamp(canEstimate ? remainingM / speed : 0),
      number_of_recoveries: recoveries,
      distance_remaining: remainingM,
      ...this.#action.feedbackFields(),
    };
  }
}
