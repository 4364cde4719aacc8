import { STANDING_SIGNS } from "../../render/standing.js";
import type { ListedRun } from "../frame.js";
import { byId, html, row, setText, tone } from "./dom.js";
import { formatDate, formatSeconds, formatTimeOfDay } from "./format.js";
import { toQuery } from "./links.js";
import { RUN_LOOKS } from "./looks.js";
import { patch } from "./patch.js";
import type { Scene } from "./scene.js";

const RUNS_SHOWN = 100;

/** The runs about the moment that is shown, newest first. In a recording each leads to its end. */
export function showRuns(scene: Scene): void {
  const all = [...scene.runs.values()].reverse();
  const failed = all.filter(({ state }) => RUN_LOOKS[state] === "failed");
  setText(byId("run-count"), `Runs: ${all.length}`);
  setText(byId("failed-count"), String(failed.length));
  const runs = byId<HTMLInputElement>("only-failed").checked ? failed : all;
  const later = runs.findLastIndex(({ atS }) => atS > scene.latest.timeS) + 1;
  const first = Math.max(0, Math.min(later - RUNS_SHOWN / 2, runs.length - RUNS_SHOWN));
  const rows = runs.slice(first, first + RUNS_SHOWN).map((run) => runRow(scene, run));
  const note = `The ${RUNS_SHOWN} runs nearest to this moment are listed.`;
  const list = byId("runs");
  patch(list, runs.length > RUNS_SHOWN ? [...rows, html("li", { class: "note" }, note)] : rows);
  if (scene.isRecording) keepInView(list, list.querySelector("[aria-current]"));
}

function runRow({ isRecording, latest: { latestRun } }: Scene, run: ListedRun): HTMLElement {
  const { number, id, atS, wallMs, endS, cause } = run;
  const state = isRecording && endS === undefined && run.state !== "not recorded" ? "unfinished" : run.state;
  const look = state === "unfinished" ? "not recorded" : RUN_LOOKS[state];
  const isShown = latestRun?.id === id && latestRun.atS === atS;
  const href = `#${toQuery(endS === undefined ? { atS: state === "unfinished" ? Infinity : atS } : { atS: endS, run: id })}`;
  const lasted = endS === undefined || state === "refused" ? "" : `, ${formatSeconds(endS - atS)}`;
  return html(
    "li",
    { ...tone(look), "data-key": number, "aria-current": isRecording && isShown ? "true" : undefined },
    html(
      "a",
      { href: isRecording ? href : undefined, title: `Run ${id}, from ${formatDate(wallMs)}` },
      row(
        html("span", {}, html("b", { class: "id" }, id), " ", html("small", {}, formatTimeOfDay(wallMs) + lasted)),
        html("span", { class: "pill" }, `${STANDING_SIGNS[look]} ${state}`),
      ),
      cause !== null && html("small", { class: "clipped" }, `${cause.code}: ${cause.message}`),
    ),
  );
}

/** Only when another run is shown, so that the user can still scroll. */
function keepInView(list: HTMLElement, shown: HTMLElement | null): void {
  if (shown === null || list.dataset.shown === shown.dataset.key) return;
  list.dataset.shown = shown.dataset.key;
  if (!list.matches(":hover")) list.scrollTop = shown.offsetTop - (list.clientHeight - shown.offsetHeight) / 2;
}
