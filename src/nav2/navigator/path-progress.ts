import { isPath } from "../../geometry/path.js";
import { distance, type Point2D } from "../../geometry/pose.js";

/** How far along the path the robot is looked for, as Nav2's `search_window`. */
const WINDOW_M = 2;

/**
 * Follows a robot along one path. It looks only a little ahead of where the robot last was, so that a later stretch
 * which passes close by is not taken for this one, and so that a long path costs no more than a short one.
 */
export class PathProgress {
  /** As the blackboard had it. Anything but a path counts as an empty one. */
  readonly path: unknown;
  readonly #points: readonly { readonly position: Point2D; readonly alongM: number }[];
  #index = 0;

  constructor(path: unknown) {
    const positions = isPath(path) ? path.poses.map(({ pose }) => pose.position) : [];
    let alongM = 0;
    this.path = path;
    this.#points = positions.map((position, index) => {
      alongM += distance(positions[index - 1] ?? position, position);
      return { position, alongM };
    });
  }

  /** Moves on to the pose that is nearest to the robot, and gives the metres from there to the end. */
  advance(robot: Point2D): number {
    const points = this.#points;
    const limitM = (points[this.#index]?.alongM ?? 0) + WINDOW_M;
    let nearestM = Infinity;
    for (let index = this.#index, point = points[index]; point; point = points[++index]) {
      const awayM = distance(point.position, robot);
      if (awayM < nearestM) [this.#index, nearestM] = [index, awayM];
      // Beyond the window it goes on only while the path still comes nearer, as after a jump of the localisation.
      else if (point.alongM > limitM) break;
    }
    return (points.at(-1)?.alongM ?? 0) - (points[this.#index]?.alongM ?? 0);
  }
}
