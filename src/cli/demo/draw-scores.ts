import { drawText } from "../../render/draw-text.js";
import { STANDING_SIGNS, type Standing } from "../../render/standing.js";
import { paint, type Style } from "./paint.js";
import type { Score, Scoreboard } from "./scoreboard.js";

const STYLES: Readonly<Record<Standing, Style>> = {
  "not recorded": "dim",
  "never tried": "dim",
  running: "cyan",
  succeeded: "green",
  failed: "red",
  halted: "yellow",
};
const RESULT_WIDTH = "never tried".length;

/** The tree, with each leaf's standing. Of one that has more lines than `room`, only what runs. */
export function drawLiveTree(scoreboard: Scoreboard, room: number): string {
  if (!scoreboard.root) return "";
  const width = nameWidth(scoreboard, "");
  const whole = drawText(scoreboard.root, ({ uid, name, children }) => {
    const score = scoreboard.score(uid);
    const sign = STANDING_SIGNS[score.standing];
    const isBare = children.length > 0 || score.standing === "never tried";
    return paint(STYLES[score.standing], `${sign} ${isBare ? name : `${name.padEnd(width)}  ${columns(score)}`}`);
  });
  const lines = whole.split("\n");
  return lines.length <= room ? whole : lines.filter((line) => line.includes(STANDING_SIGNS.running)).join("\n");
}

/** Each leaf's result and time, those that were never tried included. */
export function drawResults(scoreboard: Scoreboard): string {
  const width = nameWidth(scoreboard, "Alternative");
  const rows = scoreboard.leaves.map(({ uid, name }) => {
    const score = scoreboard.score(uid);
    return paint(STYLES[score.standing], `${name.padEnd(width)}  ${columns(score)}`);
  });
  return [paint("bold", `${"Alternative".padEnd(width)}  ${"Result".padEnd(RESULT_WIDTH)}    Time`), ...rows].join(
    "\n",
  );
}

export function formatSeconds(seconds: number): string {
  return `${seconds.toFixed(1).padStart(5)} s`;
}

function columns({ standing, seconds, code = "" }: Score): string {
  if (standing === "never tried") return standing;
  return `${standing.padEnd(RESULT_WIDTH)} ${formatSeconds(seconds)}  ${code}`.trimEnd();
}

function nameWidth({ leaves }: Scoreboard, heading: string): number {
  return Math.max(heading.length, ...leaves.map(({ name }) => name.length));
}
