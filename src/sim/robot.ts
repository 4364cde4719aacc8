import { compose, type Pose2D } from "../geometry/pose.js";
import type { World } from "./world.js";

export const ROBOT_RADIUS = 0.12;

/** A round unicycle. It stops when it is given no command, and at an obstacle. */
export class Robot {
  pose: Pose2D;
  /** Metres a second, in the last step. */
  speed = 0;
  readonly #world: World;
  #command: { readonly speed: number; readonly turnRate: number } | undefined;

  constructor(world: World, pose: Pose2D) {
    this.#world = world;
    this.pose = pose;
  }

  /** Holds for one step, in metres and radians a second. */
  drive(speed: number, turnRate: number): void {
    this.#command = { speed, turnRate };
  }

  step(seconds: number): void {
    const { speed = 0, turnRate = 0 } = this.#command ?? {};
    this.#command = undefined;
    const next = compose(this.pose, { x: speed * seconds, y: 0, yawRad: turnRate * seconds });
    const isFree = this.#world.isClear(next, ROBOT_RADIUS);
    this.pose = isFree ? next : { ...this.pose, yawRad: next.yawRad };
    this.speed = isFree ? speed : 0;
  }
}
