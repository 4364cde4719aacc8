import type { Standing } from "../../render/standing.js";
import type { Mark, RecordingOverview } from "../frame.js";
import { byId, html, tone } from "./dom.js";
import { formatTimeOfDay } from "./format.js";
import { toQuery } from "./links.js";
import { RUN_LOOKS } from "./looks.js";

/** These stand above the slider, the later kinds on top. The others are common, and are only ticks below it. */
const SIGNS: Readonly<Partial<Record<Mark["kind"], readonly [sign: string, look: Standing]>>> = {
  paused: ["‖", "halted"],
  "not recorded": ["?", "not recorded"],
  guard: ["■", "halted"],
  error: ["!", "failed"],
  "failed run": ["✗", "failed"],
};

/** Draws a recording's marks and breaks along the slider, and gives the marks that are worth a jump. */
export function drawMarks({ durationS, marks, breaks }: RecordingOverview): readonly Mark[] {
  const percent = (seconds: number): string => `${(100 * seconds) / (durationS || 1)}%`;
  for (const { kind, startS, endS = durationS } of breaks) {
    const band = html("div", { class: "band", ...tone(RUN_LOOKS[kind]) });
    Object.assign(band.style, { left: percent(startS), width: percent(endS - startS) });
    byId("marks").append(band);
  }
  for (const mark of marks) {
    const [sign = "", look = mark.level === "info" ? "never tried" : "halted"] = SIGNS[mark.kind] ?? [];
    const title = `${formatTimeOfDay(mark.wallMs)} ${mark.message}`;
    // The keyboard has the buttons, and would otherwise have to pass hundreds of marks.
    const attributes = { href: `#${toQuery(mark)}`, title, "aria-label": title, tabindex: -1, "data-kind": mark.kind };
    const link = html("a", { class: sign ? "sign" : "tick", ...attributes, ...tone(look) }, sign);
    Object.assign(link.style, { left: percent(mark.atS), zIndex: Object.keys(SIGNS).indexOf(mark.kind) + 1 });
    byId("marks").append(link);
  }
  const signs = marks.filter(({ kind }) => kind in SIGNS);
  // Of the marks at one instant, only that of a run's end shows that run, if the next began at once.
  const stops = new Map<number, Mark>();
  for (const mark of signs.length > 0 ? signs : marks)
    if (stops.get(mark.atS)?.run === undefined) stops.set(mark.atS, mark);
  return [...stops.values()];
}
