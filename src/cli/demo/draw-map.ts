import type { Point2D } from "../../geometry/pose.js";
import type { Simulation } from "../../sim/simulation.js";
import { paint } from "./paint.js";

const ARROWS = ["→", "↗", "↑", "↖", "←", "↙", "↓", "↘"];

/** The world from above. A cell is two characters wide, which makes it about square. */
export function drawMap({ world, robot, route }: Simulation, trail: readonly Point2D[]): string {
  const marks = new Map<string, string>();
  const mark = (point: Point2D, text: string): void => {
    const { column, row } = world.cellAt(point);
    marks.set(`${column} ${row}`, text);
  };
  for (const point of trail) mark(point, paint("green", "• "));
  for (const point of route) mark(point, paint("cyan", "· "));
  for (const letter of world.landmarks) mark(world.landmark(letter), paint("bold", `${letter} `));
  const arrow = ARROWS.at(Math.round(robot.pose.yawRad / (Math.PI / 4)));
  mark(robot.pose, paint(["bold", "cyan"], `●${arrow}`));

  const drawCell = (column: number, row: number): string => {
    const contents = world.contents({ column, row });
    if (contents === "wall") return paint("gray", "██");
    if (contents === "box") return paint("yellow", "▒▒");
    return marks.get(`${column} ${row}`) ?? "  ";
  };
  return Array.from({ length: world.rows }, (_, row) =>
    Array.from({ length: world.columns }, (_, column) => drawCell(column, row)).join(""),
  ).join("\n");
}
