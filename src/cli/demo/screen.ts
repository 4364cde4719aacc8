import { createLogUpdate } from "log-update";
import type { Point2D } from "../../geometry/pose.js";
import type { Simulation } from "../../sim/simulation.js";
import type { World } from "../../sim/world.js";
import { drawMap } from "./draw-map.js";
import { drawLiveTree, formatSeconds } from "./draw-scores.js";
import { paint, type Style } from "./paint.js";
import type { Scoreboard } from "./scoreboard.js";
import type { Say, Tone } from "./story.js";

const STYLES: Readonly<Record<Tone, Style>> = {
  info: "reset",
  warn: "red",
  error: "red",
  good: "green",
  world: "yellow",
};

/** Where the demo shows itself. */
interface Screen {
  readonly say: Say;
  /** Call it as time passes. */
  refresh(): void;
  /** Leaves the whole story on show, and the cursor below it. */
  close(): void;
}

/** Whether stdout is a terminal that can show this world's map. */
export function canDraw(world: World): boolean {
  return process.stdout.isTTY && process.env.TERM !== "dumb" && process.stdout.columns >= 2 * world.columns;
}

/** One line for each thing that happens. */
export function plainScreen(title: string, { world }: Simulation): Screen {
  console.log(`${title}\n`);
  return {
    say: (_, text) => console.log(`${formatSeconds(world.timeSec)}  ${text}`),
    refresh() {},
    close() {},
  };
}

/** The map, the tree and as much of the story as fits, redrawn in place. */
export function liveScreen(title: string, simulation: Simulation, scoreboard: Scoreboard): Screen {
  const { stdout } = process;
  const update = createLogUpdate(stdout);
  const story: { readonly time: string; readonly tone: Tone; readonly text: string }[] = [];
  const trail: Point2D[] = [];
  const drawLine = ({ time, tone, text }: (typeof story)[number]): string =>
    `${paint("dim", time)}  ${paint(STYLES[tone], text)}`;
  return {
    say: (tone, text) => story.push({ time: formatSeconds(simulation.world.timeSec), tone, text }),
    refresh() {
      trail.push(simulation.robot.pose);
      const map = `${paint("bold", title)}\n${drawMap(simulation, trail)}\n\n`;
      const top = `${map}${drawLiveTree(scoreboard, stdout.rows - map.split("\n").length - 2)}\n`;
      const room = Math.max(stdout.rows - top.split("\n").length - 1, 1);
      const lines = story.slice(-room).map((line) => {
        const width = stdout.columns - line.time.length - 2;
        return drawLine(line.text.length > width ? { ...line, text: `${line.text.slice(0, width - 1)}…` } : line);
      });
      update([top, ...lines].join("\n"));
    },
    close() {
      update.clear();
      update.done();
      const lines = story.map((line) => drawLine({ ...line, text: wrap(line.text, line.time.length + 2) }));
      console.log([paint("bold", title), "", ...lines, "", drawMap(simulation, trail)].join("\n"));
    },
  };
}

/** Breaks text between words, for a column that starts `indent` characters in. */
function wrap(text: string, indent: number): string {
  const row = new RegExp(`\\S.{0,${process.stdout.columns - indent - 1}}(?= |$)|\\S+`, "g");
  return text.match(row)?.join(`\n${" ".repeat(indent)}`) ?? text;
}
