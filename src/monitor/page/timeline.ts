import { STANDING_SIGNS, type Standing } from "../../render/standing.js";
import type { NodeOutline } from "../../runtime/events.js";
import type { Span } from "../frame.js";
import { byId, html, tone } from "./dom.js";
import { formatAxis, formatSeconds } from "./format.js";
import { RUN_LOOKS } from "./looks.js";
import { patch } from "./patch.js";
import type { Scene } from "./scene.js";

const SHORTEST_S = 5;
const LANES_SHOWN = 50;
const AXIS_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120];
const AXIS_MARKS = 5;

/** A lane for each leaf that ran in the chosen time, up to the last thing that happened. */
export function showTimeline(scene: Scene): void {
  const spans: Omit<Span, "id">[] = [...scene.spans.values()];
  for (const { uid, standing, startS } of scene.nodes.values()) {
    const isRunningLeaf = standing === "running" && scene.outlines.get(uid)?.children.length === 0;
    if (isRunningLeaf) spans.push({ uid, standing, startS, endS: scene.latest.timeS, count: 1 });
  }
  const breaks = (scene.latest.breaks ?? []).map((each) => ({ ...each, endS: each.endS ?? scene.latest.timeS }));
  const untilS = [...spans, ...breaks].reduce((latest, { endS }) => Math.max(latest, endS), 0);
  const firstS = [...spans, ...breaks].reduce((earliest, { startS }) => Math.min(earliest, startS), untilS);
  const fromS = Math.max(untilS - Number(byId<HTMLSelectElement>("window").value), Math.floor(firstS));
  const shownS = Math.max(untilS - fromS, SHORTEST_S);

  // The newest come first, so that they are the ones that get a lane.
  const lanes = new Map<number, HTMLElement>();
  for (const span of spans.filter(({ endS }) => endS >= fromS).reverse()) {
    if (!lanes.has(span.uid) && lanes.size < LANES_SHOWN)
      lanes.set(span.uid, html("div", { class: "lane", "data-key": span.uid }));
    const words = span.count > 1 ? `${span.standing} ${span.count} times` : span.standing;
    lanes.get(span.uid)?.prepend(bar(span, span.standing, words, fromS));
  }
  const rows = [...lanes]
    .sort(([a], [b]) => a - b)
    .flatMap(([uid, lane]) => {
      const node = scene.outlines.get(uid) as NodeOutline;
      return [html("button", { "data-uid": uid, "data-key": uid, title: node.path }, scene.label(node)), lane];
    });
  const breakBars = breaks
    .filter(({ endS }) => endS >= fromS)
    .map((each) => bar(each, RUN_LOOKS[each.kind], each.kind.replace(" ", "\u00a0"), fromS));
  if (breakBars.length > 0) rows.unshift(html("span", {}, "The run"), html("div", { class: "lane" }, ...breakBars));
  const timeline = place(byId("timeline"), { from: fromS, shown: shownS });
  patch(timeline, rows.length === 0 ? [] : [axis(fromS, shownS), ...rows]);
  scrollToLane(timeline, [...lanes.keys()][0]);
}

/** Only when another lane becomes the newest, and not under the pointer or the focus, so that the user can still scroll. */
function scrollToLane(timeline: HTMLElement, uid: number | undefined): void {
  if (timeline.dataset.newest === String(uid) || timeline.matches(":hover, :focus-within")) return;
  timeline.dataset.newest = String(uid);
  const label = timeline.querySelector<HTMLElement>(`[data-uid="${uid}"]`);
  if (label) timeline.scrollTop = label.offsetTop - timeline.offsetTop - timeline.clientHeight / 2;
}

function bar(
  { startS, endS }: Pick<Span, "startS" | "endS">,
  standing: Standing,
  words: string,
  fromS: number,
): HTMLElement {
  const title = `${words}: ${formatSeconds(startS)} to ${formatSeconds(endS)}`;
  const element = html("div", { class: "span", ...tone(standing), title }, `${STANDING_SIGNS[standing]} ${words}`);
  const start = Math.max(startS, fromS);
  return place(element, { start, length: endS - start });
}

function axis(fromS: number, shownS: number): HTMLElement {
  const stepS = AXIS_STEPS_S.find((step) => shownS / step <= AXIS_MARKS) ?? shownS;
  const element = html("div", { class: "axis" });
  for (let start = Math.ceil(fromS / stepS) * stepS; start <= fromS + shownS; start += stepS) {
    element.append(place(html("small", {}, formatAxis(start)), { start }));
  }
  return element;
}

/** The style sheet turns these seconds into positions, so a finished span stays the same element as time moves on. */
function place(element: HTMLElement, seconds: Readonly<Record<string, number>>): HTMLElement {
  for (const [name, value] of Object.entries(seconds)) element.style.setProperty(`--${name}`, value.toFixed(3));
  return element;
}
