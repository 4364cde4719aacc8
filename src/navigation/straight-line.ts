import {
  distance,
  headingRad,
  type Message,
  type Point2D,
  type Pose2D,
  type PoseStamped,
  toPoseMessage,
  toStamp,
} from "../node-api.js";

/** A sparse path crashes Nav2's controller, and its planner tests only the poses that it is given. */
const SPACING_M = 0.05;

/** The straight path between two poses. */
export class StraightLine {
  readonly #header: PoseStamped["header"];
  readonly #poses: readonly PoseStamped[];
  readonly #start: Point2D;
  readonly #stepM: number;
  readonly #headingRad: number;

  /** Without `endYawRad` the robot ends facing the way that it travelled. */
  constructor(start: Pose2D, end: Point2D, endYawRad: number | undefined, frame: string, nowS: number) {
    const lengthM = distance(start, end);
    const steps = Math.max(1, Math.ceil(lengthM / SPACING_M - 1e-9));
    this.#header = { stamp: toStamp(nowS), frame_id: frame };
    this.#start = start;
    this.#stepM = lengthM / steps;
    this.#headingRad = lengthM < SPACING_M ? start.yawRad : headingRad(start, end);
    this.#poses = Array.from({ length: steps + 1 }, (_, step) => ({
      header: this.#header,
      pose: toPoseMessage({
        x: start.x + ((end.x - start.x) * step) / steps,
        y: start.y + ((end.y - start.y) * step) / steps,
        yawRad: step === steps ? (endYawRad ?? this.#headingRad) : this.#headingRad,
      }),
    }));
  }

  /** As a `nav_msgs/Path`, from the pose that `robot` has drawn level with. It has at least two poses. */
  from(robot: Point2D): Message {
    const alongM = distance(this.#start, robot) * Math.cos(headingRad(this.#start, robot) - this.#headingRad);
    const passed = Math.floor(alongM / this.#stepM) || 0;
    return { header: this.#header, poses: this.#poses.slice(Math.max(0, Math.min(passed, this.#poses.length - 2))) };
  }
}
