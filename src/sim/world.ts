import { parse } from "yaml";
import { z } from "zod";
import type { Point2D } from "../geometry/pose.js";

const WALL = "#";

const boxSchema = z.strictObject({
  label: z.string(),
  from: z.number().default(0),
  until: z.number().optional(),
});

const worldSchema = z.strictObject({
  cell_size: z.number().positive(),
  map: z.string(),
  boxes: z.record(z.string().regex(/^[a-z]$/), boxSchema).default({}),
});

/** Row 0 is the top line of the map. */
export interface Cell {
  readonly column: number;
  readonly row: number;
}

/** A floor plan with obstacles that come and go. The origin is its lower left corner, and y points up the page. */
export class World {
  readonly columns: number;
  readonly rows: number;
  /** Hears, in words, of each box that comes or goes. */
  onChange: ((news: string) => void) | undefined;
  #timeSec = 0;
  readonly #cellSize: number;
  readonly #lines: readonly string[];
  readonly #boxes: Readonly<Record<string, z.infer<typeof boxSchema>>>;

  /** Takes the text of a file in `config/worlds`. */
  constructor(yamlText: string) {
    const { cell_size, map, boxes } = worldSchema.parse(parse(yamlText));
    this.#cellSize = cell_size;
    this.#lines = map.trimEnd().split("\n");
    this.#boxes = boxes;
    this.rows = this.#lines.length;
    this.columns = Math.max(...this.#lines.map((line) => line.length));
  }

  /** Seconds since the simulation began. It decides which boxes are there. */
  get timeSec(): number {
    return this.#timeSec;
  }

  set timeSec(seconds: number) {
    const before = Object.keys(this.#boxes).filter((letter) => this.#isPresent(letter));
    this.#timeSec = seconds;
    for (const [letter, { label }] of Object.entries(this.#boxes)) {
      const isPresent = this.#isPresent(letter);
      if (isPresent !== before.includes(letter)) this.onChange?.(`${label} ${isPresent ? "appears" : "has gone"}`);
    }
  }

  /** The capital letters on the map. */
  get landmarks(): string[] {
    return this.#lines.join("").match(/[A-Z]/g) ?? [];
  }

  /** Where a capital letter stands on the map. */
  landmark(letter: string): Point2D {
    const row = this.#lines.findIndex((line) => line.includes(letter));
    const column = this.#lines[row]?.indexOf(letter);
    if (column === undefined) throw new Error(`the map has no ${letter}`);
    return this.centre({ column, row });
  }

  cellAt({ x, y }: Point2D): Cell {
    return { column: Math.floor(x / this.#cellSize), row: this.rows - 1 - Math.floor(y / this.#cellSize) };
  }

  centre({ column, row }: Cell): Point2D {
    return { x: (column + 0.5) * this.#cellSize, y: (this.rows - row - 0.5) * this.#cellSize };
  }

  contents({ column, row }: Cell): "floor" | "wall" | "box" | "outside" {
    const character = this.#lines[row]?.[column];
    if (character === undefined) return "outside";
    if (character === WALL) return "wall";
    return this.#isPresent(character) ? "box" : "floor";
  }

  /** Whether a disc of this radius touches nothing, or with `countBoxes` false, no wall. */
  isClear(point: Point2D, radius: number, { countBoxes = true } = {}): boolean {
    const first = this.cellAt({ x: point.x - radius, y: point.y + radius });
    const last = this.cellAt({ x: point.x + radius, y: point.y - radius });
    for (let row = first.row; row <= last.row; row++) {
      for (let column = first.column; column <= last.column; column++) {
        const contents = this.contents({ column, row });
        if (contents === "floor" || (contents === "box" && !countBoxes)) continue;
        const centre = this.centre({ column, row });
        const gap = (axis: "x" | "y"): number => Math.max(Math.abs(point[axis] - centre[axis]) - this.#cellSize / 2, 0);
        if (Math.hypot(gap("x"), gap("y")) < radius) return false;
      }
    }
    return true;
  }

  #isPresent(letter: string): boolean {
    const box = this.#boxes[letter];
    return box !== undefined && this.timeSec >= box.from && this.timeSec < (box.until ?? Infinity);
  }
}
