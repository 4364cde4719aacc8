import TinyQueue from "tinyqueue";
import { distance, headingRad, type Point2D, type Pose2D } from "../geometry/pose.js";
import { ROBOT_RADIUS } from "./robot.js";
import type { Cell, World } from "./world.js";

const SPACING = 0.05;
/** Wider than the robot, which cuts corners as it follows a path. */
const CLEARANCE = 0.3;

/** Why there is no path, as `ComputePathToPose` numbers it. */
const PLANNER_ERRORS = { goalOutsideMap: 204, goalOccupied: 206, noPath: 208 } as const;

/** A* over the world's cells, pulled straight. Gives a pose every 5 cm, or one of `PLANNER_ERRORS`. */
export function plan(world: World, start: Point2D, goal: Pose2D): Pose2D[] | number {
  if (world.contents(world.cellAt(goal)) === "outside") return PLANNER_ERRORS.goalOutsideMap;
  if (!world.isClear(goal, ROBOT_RADIUS)) return PLANNER_ERRORS.goalOccupied;
  const cells = search(world, world.cellAt(start), world.cellAt(goal));
  if (!cells) return PLANNER_ERRORS.noPath;
  let rest = [...cells.slice(1, -1).map((cell) => world.centre(cell)), goal];
  const path: Pose2D[] = [];
  for (let from = start; rest.length > 0; ) {
    const inSight = rest.findLastIndex((to) => line(from, to).every((pose) => world.isClear(pose, CLEARANCE)));
    const corner = Math.max(inSight, 0);
    const to = rest[corner] ?? goal;
    path.push(...line(from, to));
    from = to;
    rest = rest.slice(corner + 1);
  }
  return [...path, goal];
}

/** Leaves out `to`. */
function line(from: Point2D, to: Point2D): Pose2D[] {
  const count = Math.ceil(distance(from, to) / SPACING);
  return Array.from({ length: count }, (_, i) => ({
    x: from.x + ((to.x - from.x) * i) / count,
    y: from.y + ((to.y - from.y) * i) / count,
    yawRad: headingRad(from, to),
  }));
}

interface Visit extends Cell {
  readonly cost: number;
  readonly estimate: number;
  readonly previous?: Visit;
}

function search(world: World, start: Cell, goal: Cell): Cell[] | undefined {
  const apart = (a: Cell, b: Cell): number => Math.hypot(a.column - b.column, a.row - b.row);
  const frontier = new TinyQueue<Visit>([{ ...start, cost: 0, estimate: 0 }], (a, b) => a.estimate - b.estimate);
  const visited = new Set<number>();
  for (let visit = frontier.pop(); visit; visit = frontier.pop()) {
    const key = visit.row * world.columns + visit.column;
    if (visited.has(key)) continue;
    visited.add(key);
    if (apart(visit, goal) === 0) return trace(visit);
    for (const row of [visit.row - 1, visit.row, visit.row + 1]) {
      for (const column of [visit.column - 1, visit.column, visit.column + 1]) {
        const cell = { column, row };
        if (apart(cell, goal) > 0 && !world.isClear(world.centre(cell), CLEARANCE)) continue;
        const cost = visit.cost + apart(visit, cell);
        frontier.push({ ...cell, cost, estimate: cost + apart(cell, goal), previous: visit });
      }
    }
  }
  return undefined;
}

function trace(visit: Visit | undefined): Cell[] {
  return visit ? [...trace(visit.previous), visit] : [];
}
