import type { Frame, Source } from "../frame.js";
import { showConnected, showStale } from "./connection.js";
import { byId, html, setText, tone } from "./dom.js";
import { formatSeconds } from "./format.js";
import { LEVEL_LOOKS } from "./panels.js";

const PLAY_STEP_MS = 100;
const KEY_STEPS_S: Readonly<Record<string, number>> = { ArrowLeft: -0.1, ArrowRight: 0.1 };
/** The status, the goals and the blackboard are sampled, so they show a failure a little after the tree does. */
const SETTLE_S = 0.15;

/** The slider and buttons of a recording. It opens at the end, where the question usually is. */
export function playRecording(
  { durationS, marks }: Extract<Source, { kind: "recording" }>,
  onFrame: (frame: Frame) => void,
): void {
  const slider = byId<HTMLInputElement>("slider");
  const stopsS = marks.map(({ atS }) => Math.min(atS + SETTLE_S, durationS));
  let wantedS = durationS;
  let isFetching = false;
  let playing: number | undefined;

  function seek(timeS: number): void {
    wantedS = Math.min(Math.max(timeS, 0), durationS);
    slider.valueAsNumber = wantedS;
    slider.ariaValueText = formatSeconds(wantedS);
    setText(byId("position"), `${formatSeconds(wantedS)} / ${formatSeconds(durationS)}`);
    if (wantedS === durationS) pause();
    if (!isFetching) void catchUp();
  }

  /** One request at a time, however fast the slider moves. */
  async function catchUp(): Promise<void> {
    isFetching = true;
    try {
      for (let shownS: number | undefined; shownS !== wantedS; ) {
        shownS = wantedS;
        const response = await fetch(`frame?${new URLSearchParams({ at: String(shownS) })}`);
        onFrame(await response.json());
      }
      showConnected("Recording", "running");
    } catch {
      pause();
      showStale("The replay is no longer being served, so the page does not follow the slider.");
    }
    isFetching = false;
  }

  function play(): void {
    if (wantedS === durationS) wantedS = 0;
    setText(byId("play"), "Pause");
    playing = setInterval(() => seek(wantedS + PLAY_STEP_MS / 1000), PLAY_STEP_MS);
  }

  function pause(): void {
    clearInterval(playing);
    playing = undefined;
    setText(byId("play"), "Play");
  }

  for (const { atS, level, message } of marks) {
    const mark = html("i", { ...tone(LEVEL_LOOKS[level]), title: message });
    mark.style.left = `${(100 * atS) / (durationS || 1)}%`;
    byId("marks").append(mark);
  }
  slider.max = String(durationS);
  slider.addEventListener("input", () => {
    // The slider rounds, and could otherwise stop just short of the last event.
    seek(durationS - slider.valueAsNumber < 1e-6 ? durationS : slider.valueAsNumber);
  });
  slider.addEventListener("keydown", (event) => {
    const stepS = KEY_STEPS_S[event.key];
    if (stepS === undefined) return;
    event.preventDefault();
    seek(wantedS + stepS);
  });
  byId("play").addEventListener("click", () => (playing === undefined ? play() : pause()));
  byId("previous-mark").addEventListener("click", () => seek(stopsS.findLast((atS) => atS < wantedS) ?? 0));
  byId("next-mark").addEventListener("click", () => seek(stopsS.find((atS) => atS > wantedS) ?? durationS));
  byId("player").hidden = false;
  seek(durationS);
}
