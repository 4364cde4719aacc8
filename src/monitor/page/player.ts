import type { Frame, RecordingOverview } from "../frame.js";
import { showConnected, showStale } from "./connection.js";
import { byId, hasModifier, setText } from "./dom.js";
import { formatSeconds } from "./format.js";
import { fromHash, type Position, toQuery } from "./links.js";
import { drawMarks } from "./slider-marks.js";

const PLAY_STEP_MS = 100;
const KEY_STEPS_S: Readonly<Record<string, number>> = { ArrowLeft: -0.1, ArrowRight: 0.1 };
const SHIFT_FACTOR = 100;
/** A link's time is rounded up by less than this. */
const ROUNDING_S = 0.0011;
/** Browsers limit how often a page may change its address. */
const ADDRESS_AFTER_MS = 300;

/** The slider and buttons of a recording. It opens at its address's moment, or else at the end. */
export function playRecording(overview: RecordingOverview, onFrame: (frame: Frame) => void): void {
  const { durationS, isCutOff, runs } = overview;
  const slider = byId<HTMLInputElement>("slider");
  const stops = drawMarks(overview);
  let wanted: Position = { atS: durationS };
  let isFetching = false;
  let playing: number | undefined;
  let addressing: number | undefined;

  function seek({ atS, run }: Position): void {
    wanted = { atS: Math.min(Math.max(atS, 0), durationS), run };
    slider.valueAsNumber = wanted.atS;
    slider.ariaValueText = formatSeconds(wanted.atS);
    setText(byId("position"), `${formatSeconds(wanted.atS)} / ${formatSeconds(durationS)}`);
    byId<HTMLAnchorElement>("link").hash = toQuery(wanted);
    clearTimeout(addressing);
    addressing = setTimeout(() => history.replaceState(null, "", `#${toQuery(wanted)}`), ADDRESS_AFTER_MS);
    if (wanted.atS === durationS) pause();
    if (!isFetching) void catchUp();
  }

  function jump(position: Position): void {
    pause();
    seek(position);
  }

  /** An address with no time means the latest end of its run, or of the recording. */
  function followAddress(): void {
    const { atS, run } = fromHash(location.hash);
    jump({ atS: atS ?? runs.findLast(({ id }) => id === run)?.endS ?? durationS, run });
  }

  /** One request at a time, however fast the slider moves. */
  async function catchUp(): Promise<void> {
    isFetching = true;
    try {
      for (let shown: Position | undefined; shown !== wanted; ) {
        shown = wanted;
        onFrame(await (await fetch(`frame?${toQuery(shown)}`)).json());
      }
      showConnected(isCutOff ? "Recording, cut off" : "Recording", isCutOff ? "not recorded" : "running");
    } catch {
      pause();
      showStale("The replay is no longer being served, so the page does not follow the slider.");
    }
    isFetching = false;
  }

  /** By the clock, so that a slow page shows fewer frames and keeps the speed. */
  function play(): void {
    if (wanted.atS === durationS) wanted = { atS: 0 };
    setText(byId("play"), "Pause");
    let lastMs = performance.now();
    playing = setInterval(() => {
      const elapsedMs = performance.now() - lastMs;
      lastMs += elapsedMs;
      seek({ atS: wanted.atS + (Number(byId<HTMLSelectElement>("speed").value) * elapsedMs) / 1000 });
    }, PLAY_STEP_MS);
  }

  function pause(): void {
    clearInterval(playing);
    playing = undefined;
    setText(byId("play"), "Play");
  }

  function onKey(event: KeyboardEvent): void {
    const stepS = KEY_STEPS_S[event.key];
    const isTaken = event.defaultPrevented || (event.target as Element).matches("input[type=search], select");
    if (stepS === undefined || isTaken || hasModifier(event)) return;
    event.preventDefault();
    seek({ atS: wanted.atS + stepS * (event.shiftKey ? SHIFT_FACTOR : 1) });
  }

  // So that the slider keeps its length while it is dragged.
  byId("position").style.width = `${2 * formatSeconds(durationS).length + 2}ch`;
  slider.max = String(durationS);
  slider.addEventListener("input", () => seek({ atS: slider.valueAsNumber }));
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  // The address lags, so a link may name the moment that it still has, and then changes no hash.
  addEventListener("click", ({ target }) => {
    if ((target as Element).closest<HTMLAnchorElement>("a[href]")?.hash === location.hash) followAddress();
  });
  byId("play").addEventListener("click", () => (playing === undefined ? play() : pause()));
  byId("previous-mark").addEventListener("click", () => {
    jump(stops.findLast(({ atS }) => atS < wanted.atS - ROUNDING_S) ?? { atS: 0 });
  });
  byId("next-mark").addEventListener("click", () =>
    jump(stops.find(({ atS }) => atS > wanted.atS) ?? { atS: durationS }),
  );
  byId("player").hidden = false;
  followAddress();
}
