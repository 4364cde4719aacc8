// Links to a node, and to a moment of a recording.
import type { Time } from "../frame.js";
import { html } from "./dom.js";
import { formatDate, formatSeconds, formatTimeOfDay } from "./format.js";
import type { Scene } from "./scene.js";

/** A moment of a recording. With `run`, it is the end of that run. */
export interface Position {
  readonly atS: number;
  readonly run?: string | undefined;
}

/** For the address of the page, and of a frame. It rounds up, so that what happened at that time is included. */
export function toQuery({ atS, run }: Position): string {
  const at = String(Math.ceil(atS * 1000) / 1000);
  return String(new URLSearchParams(run === undefined ? { at } : { at, run }));
}

export function fromHash(hash: string): { atS: number | undefined; run: string | undefined } {
  const query = new URLSearchParams(hash.slice(1));
  const atS = Number.parseFloat(query.get("at") ?? "");
  return { atS: Number.isNaN(atS) ? undefined : atS, run: query.get("run") ?? undefined };
}

/** A time of day. In a recording it leads to that moment. */
export function timeLink(scene: Scene, { atS, wallMs }: Time): HTMLElement {
  const href = scene.isRecording ? `#${toQuery({ atS })}` : undefined;
  const title = `${formatDate(wallMs)}, at ${formatSeconds(atS)}`;
  return html("a", { class: "time", href, title }, formatTimeOfDay(wallMs));
}

/** A node of an earlier tree is only named, since its path may now be another node's. */
export function nodeLink(scene: Scene, path: string, isOld = false): HTMLElement {
  const node = isOld ? undefined : scene.byPath.get(path);
  if (node) return html("button", { "data-uid": node.uid, title: path }, scene.label(node));
  return html("span", {}, path, html("small", {}, " (of an earlier tree)"));
}
