import { distance, headingRad, type Pose2D, wrapAngle } from "../geometry/pose.js";
import { ROBOT_RADIUS, type Robot } from "./robot.js";
import type { World } from "./world.js";

const SPEED = 0.6;
const MAX_TURN_RATE = 2.5;
const TURN_GAIN = 5;
/** Past this error in heading, the robot turns on the spot. */
const TURN_FIRST_RAD = 0.7;
const LOOKAHEAD = 0.25;
const STOP_SHORT_BY = 0.5;
const GOAL_TOLERANCE = 0.05;
const YAW_TOLERANCE_RAD = 0.1;

/** Steers the robot along one path, by pure pursuit. */
export class Follower {
  /** What is left of the path. */
  path: readonly Pose2D[];
  readonly #world: World;
  readonly #robot: Robot;

  constructor(world: World, robot: Robot, path: readonly Pose2D[]) {
    this.#world = world;
    this.#robot = robot;
    this.path = path;
  }

  get distanceRemaining(): number {
    return this.path.reduce((sum, pose, i) => sum + distance(this.path[i - 1] ?? this.#robot.pose, pose), 0);
  }

  /** Commands the robot for one step. It is left standing unless the answer is `driving`. */
  step(): "driving" | "arrived" | "blocked" {
    const { pose } = this.#robot;
    const firstFurtherThan = (metres: number): number => {
      const index = this.path.findIndex((ahead) => distance(pose, ahead) > metres);
      return index < 0 ? this.path.length - 1 : index;
    };
    const gaps = this.path.map((ahead) => distance(pose, ahead));
    this.path = this.path.slice(gaps.findIndex((gap, i) => gap < (gaps[i + 1] ?? Infinity)));
    const target = this.path[firstFurtherThan(LOOKAHEAD)];
    if (!target) return "arrived";
    const soon = this.path.slice(0, firstFurtherThan(STOP_SHORT_BY) + 1);
    if (soon.some((ahead) => !this.#world.isClear(ahead, ROBOT_RADIUS))) return "blocked";
    const isThere = distance(pose, target) < GOAL_TOLERANCE;
    const errorRad = wrapAngle((isThere ? target.yawRad : headingRad(pose, target)) - pose.yawRad);
    if (isThere && Math.abs(errorRad) < YAW_TOLERANCE_RAD) return "arrived";
    const turnRate = Math.max(-MAX_TURN_RATE, Math.min(MAX_TURN_RATE, errorRad * TURN_GAIN));
    this.#robot.drive(isThere || Math.abs(errorRad) > TURN_FIRST_RAD ? 0 : SPEED, turnRate);
    return "driving";
  }
}
