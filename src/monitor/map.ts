import type { MapView } from "./frame.js";

const TRAIL_KEPT = 1000;
const TRAIL_STEP_CELLS = 0.3;

interface Point {
  readonly x: number;
  readonly y: number;
}

interface Cell {
  readonly column: number;
  readonly row: number;
}

/** As much of the simulator as the map needs. Points are in metres, and y points up the page. */
export interface Simulated {
  readonly world: {
    readonly columns: number;
    readonly rows: number;
    readonly landmarks: readonly string[];
    landmark(letter: string): Point;
    cellAt(point: Point): Cell;
    centre(cell: Cell): Point;
    contents(cell: Cell): string;
  };
  readonly robot: { readonly pose: Point & { readonly yawRad: number } };
  readonly route: readonly Point[];
}

/** The simulator as it stands, with the trail of the map before it. */
export function viewMap({ world, robot, route }: Simulated, before: MapView | undefined): MapView {
  const cellSize = 2 * world.centre({ column: 0, row: 0 }).x;
  const round = (cells: number): number => Math.round(cells * 100) / 100;
  const place = ({ x, y }: Point): [number, number] => [round(x / cellSize), round(world.rows - y / cellSize)];
  const marks: Readonly<Record<string, string>> = { wall: "#", box: "b" };
  const cells = Array.from({ length: world.rows }, (_, row) =>
    Array.from({ length: world.columns }, (_, column) => marks[world.contents({ column, row })] ?? "."),
  );
  for (const letter of world.landmarks) {
    const { column, row } = world.cellAt(world.landmark(letter));
    cells[row]?.splice(column, 1, letter);
  }

  const [x, y] = place(robot.pose);
  const trail = before?.trail ?? [];
  const [lastX, lastY] = trail.at(-1) ?? [Infinity, Infinity];
  return {
    rows: cells.map((row) => row.join("")),
    robot: { x, y, yawRad: robot.pose.yawRad },
    route: route.map(place),
    trail: Math.hypot(x - lastX, y - lastY) < TRAIL_STEP_CELLS ? trail : [...trail.slice(1 - TRAIL_KEPT), [x, y]],
  };
}
