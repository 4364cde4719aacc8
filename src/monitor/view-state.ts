import { deserialize } from "node:v8";
import { applyEvent } from "../history/apply-event.js";
import { createHistory, type History, type NodeRecord, type Note, runningLeaves } from "../history/history.js";
import type { Standing } from "../render/standing.js";
import { RecentMap } from "../ros/recent-map.js";
import {
  type Break,
  LINES_KEPT,
  type Line,
  type RunView,
  type Sections,
  SPANS_KEPT,
  type Span,
  type Value,
} from "./frame.js";
import { presentRun, sinceStart } from "./present.js";
import type { ViewEvent } from "./view-event.js";

/** Tries that follow each other within this long share a span, so a condition at 100 Hz cannot flood the timeline. */
const MERGE_S = 0.25;
const BREAKS_KEPT = 50;
const DATES_KEPT = 200;

/** With the `History.revision` at which it last changed, so a viewer that has missed many frames needs only one. */
export type Dated<Item> = Item & { revision: number };

/** The model, and the lists that the page keeps of what has happened in it, in bounded memory. */
export interface ViewState {
  readonly history: History;
  /** The run that the latest event named, as it named it. */
  run: string | number | null;
  /** When a tree was last loaded, on the model's clock. */
  loaded: Dated<{ atS: number }>;
  refusal: RunView | null;
  values: Value[] | undefined;
  spanCount: number;
  readonly spans: Map<number, Dated<Span>>;
  /** The latest span of each leaf, by its uid and standing. */
  readonly lastSpans: Map<string, Dated<Span>>;
  readonly lines: Dated<Line>[];
  readonly breaks: Break[];
  /** The date at the model's time of each recent failure and goal. Simulated time keeps no pace with the date. */
  readonly dates: Map<number, number>;
  /** What frames have carried. */
  readonly sections: Map<keyof Sections, Dated<{ value: unknown }>>;
}

export function createView(): ViewState {
  return {
    ...{ history: createHistory(), run: null, loaded: { atS: 0, revision: 0 }, refusal: null, values: undefined },
    ...{ spanCount: 0, spans: new RecentMap(SPANS_KEPT), lastSpans: new Map(), lines: [], breaks: [] },
    ...{ dates: new RecentMap(DATES_KEPT), sections: new Map() },
  };
}

/** Undoes `serialize` of node:v8, which keeps all of a view but the limits of its maps. */
export function restoreView(bytes: Uint8Array): ViewState {
  const stored: ViewState = deserialize(bytes);
  const { spans, dates } = createView();
  for (const [id, span] of stored.spans) spans.set(id, span);
  for (const [atS, wallMs] of stored.dates) dates.set(atS, wallMs);
  return { ...stored, spans, dates };
}

/** `onNote` also hears what the model notes. A live observer gives the date. */
export function applyViewEvent(
  view: ViewState,
  event: ViewEvent,
  onNote?: (note: Note) => void,
  wallMs?: number,
): void {
  const { history, lines } = view;
  const cutShort = event.kind === "gap" ? runningLeaves(history).map((leaf) => ({ ...leaf })) : [];
  const listener = {
    onNote(note: Note) {
      applyNote(view, note);
      onNote?.(note);
    },
    onStanding(node: NodeRecord) {
      if (node.children.length === 0 && node.standing !== "running") addSpan(view, node);
    },
  };
  applyEvent(history, event, listener, wallMs);
  for (const leaf of cutShort) addSpan(view, leaf);

  const atS = sinceStart(history, history.timeS);
  if ("run" in event) view.run = event.run;
  if (event.kind === "blackboard") view.values = markChanges(view.values, event.values, atS);
  if (event.kind === "gap") view.values = undefined;
  if (event.line) {
    const id = (lines.at(-1)?.id ?? 0) + 1;
    lines.push({ ...event.line, id, atS, wallMs: history.dateMs, revision: history.revision });
    if (lines.length > LINES_KEPT) lines.shift();
  }
  followBreaks(view, atS);
}

function applyNote(view: ViewState, note: Note): void {
  if (note.kind === "failure" || note.kind === "goal") view.dates.set(note.atS, note.dateMs);
  if (note.kind === "refused") view.refusal = presentRun(view.history, note.run);
  if (note.kind === "run" || note.kind === "gap") view.refusal = null;
  if (note.kind !== "loaded") return;
  view.loaded = { atS: note.atS, revision: note.revision };
  view.spans.clear();
  view.lastSpans.clear();
}

function addSpan(
  view: ViewState,
  { uid, standing, startS }: { uid: number; standing: Standing; startS: number },
): void {
  const { history, lastSpans } = view;
  const { revision } = history;
  const endS = sinceStart(history, history.timeS);
  const key = `${uid} ${standing}`;
  let span = lastSpans.get(key);
  if (span === undefined || endS - span.endS > MERGE_S) {
    span = { id: ++view.spanCount, uid, standing, startS: sinceStart(history, startS), endS, count: 0, revision };
    lastSpans.set(key, span);
  }
  span.endS = endS;
  span.count += 1;
  span.revision = revision;
  view.spans.set(span.id, span);
}

/** A break lasts for as long as the model is in a gap, or its run is paused. */
function followBreaks({ history: { gap, run }, breaks }: ViewState, atS: number): void {
  const kind = gap ? "not recorded" : run?.state === "paused" ? "paused" : undefined;
  const last = breaks.at(-1);
  if (last && last.endS === undefined) {
    if (last.kind === kind) return;
    last.endS = atS;
  }
  if (kind) breaks.push({ kind, why: gap?.why ?? run?.cause?.message ?? "", startS: atS, endS: undefined });
  if (breaks.length > BREAKS_KEPT) breaks.shift();
}

function markChanges(before: readonly Value[] | undefined, values: object, atS: number): Value[] {
  const earlier = new Map(before?.map((value) => [value.key, value]));
  return Object.entries(values).map(([key, value]) => {
    const json = JSON.stringify(value) ?? "null";
    const old = earlier.get(key);
    return old?.json === json ? old : { key, json, ...(before && { changedS: atS }) };
  });
}
