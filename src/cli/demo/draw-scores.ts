import { drawText } from "../../render/draw-text.js";
import { paint, type Style } from "./paint.js";
import type { Score, Scoreboard, Standing } from "./scoreboard.js";

const LOOKS: Readonly<Record<Standing, { readonly sign: string; readonly style: Style }>> = {
  "never tried": { sign: "○", style: "dim" },
  running: { sign: "●", style: "cyan" },
  succeeded: { sign: "✓", style: "green" },
  failed: { sign: "✗", style: "red" },
  halted: { sign: "■", style: "yellow" },
};
const RESULT_WIDTH = "never tried".length;

/** The tree, with each leaf's standing. */
export function drawLiveTree(scoreboard: Scoreboard): string {
  if (!scoreboard.root) return "";
  const width = nameWidth(scoreboard, "");
  return drawText(scoreboard.root, ({ uid, name, children }) => {
    const score = scoreboard.score(uid);
    const { sign, style } = LOOKS[score.standing];
    const isBare = children.length > 0 || score.standing === "never tried";
    return paint(style, `${sign} ${isBare ? name : `${name.padEnd(width)}  ${columns(score)}`}`);
  });
}

/** Each leaf's result and time, those that were never tried included. */
export function drawResults(scoreboard: Scoreboard): string {
  const width = nameWidth(scoreboard, "Alternative");
  const rows = scoreboard.leaves.map(({ uid, name }) => {
    const score = scoreboard.score(uid);
    return paint(LOOKS[score.standing].style, `${name.padEnd(width)}  ${columns(score)}`);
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
