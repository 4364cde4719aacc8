import type { Standing } from "../../render/standing.js";
import { byId, setText } from "./dom.js";

/** Says where the data comes from, and that it is current. */
export function showConnected(label: string, look: Standing): void {
  show(label, look, undefined);
}

/** Greys the page out under a warning. */
export function showStale(warning: string): void {
  show("✗ Stale", "failed", warning);
}

function show(label: string, look: Standing, warning: string | undefined): void {
  setText(byId("connection"), label);
  byId("connection").dataset.tone = look;
  setText(byId("stale"), warning ?? "");
  byId("stale").hidden = warning === undefined;
  document.body.classList.toggle("stale", warning !== undefined);
  if (warning !== undefined) document.title = "Stale · bt_bridge";
}
