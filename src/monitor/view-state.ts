import { isDeepStrictEqual } from "node:util";
import { deserialize } from "node:v8";
import { descendants } from "../render/drawn-node.js";
import { type Standing, standingAfter } from "../render/standing.js";
import { RecentMap } from "../ros/recent-map.js";
import type { Moment, Status, StatusChange } from "../runtime/events.js";
import {
  type Frame,
  LINES_KEPT,
  type Line,
  type NodeView,
  type Sections,
  SPANS_KEPT,
  type Span,
  type TreeView,
  type Value,
} from "./frame.js";
import type { ViewEvent } from "./view-event.js";

/** Tries that follow each other within this long share a span, so a condition at 100 Hz cannot flood the timeline. */
const MERGE_S = 0.25;

type Dated<Item> = Item & { revision: number };

interface Tally {
  readonly path: string;
  readonly isLeaf: boolean;
  view: Dated<NodeView>;
  readonly lastSpans: Partial<Record<Standing, Dated<Span>>>;
}

/**
 * All that the page shows at one time, in bounded memory. Each piece carries the revision at which it last changed,
 * so a viewer that has missed any number of frames needs only one.
 */
interface ViewState {
  revision: number;
  moment: Moment;
  timeS: number;
  spanCount: number;
  readonly sections: Map<keyof Sections, Dated<{ value: unknown }>>;
  readonly tallies: Map<number, Tally>;
  readonly spans: Map<number, Dated<Span>>;
  readonly lines: Dated<Line>[];
}

export function emptyPicture(): ViewState {
  const moment = { run: null, tick: 0, stamp: 0 };
  const kept = {
    sections: new Map(),
    tallies: new Map(),
    spans: new RecentMap<number, Dated<Span>>(SPANS_KEPT),
    lines: [],
  };
  return { revision: 0, moment, timeS: 0, spanCount: 0, ...kept };
}

/** Undoes `serialize` of node:v8, which keeps all of a picture but the limit on its spans. */
export function restorePicture(bytes: Uint8Array): ViewState {
  const stored: ViewState = deserialize(bytes);
  const { spans } = emptyPicture();
  for (const [id, span] of stored.spans) spans.set(id, span);
  return { ...stored, spans };
}

/** What has changed since a revision. Since 0, that is everything. */
export function frameSince(picture: ViewState, revision: number): Frame {
  const isNew = (item: Dated<object>): boolean => item.revision > revision;
  const sections = [...picture.sections].flatMap(([name, section]) => (isNew(section) ? [[name, section.value]] : []));
  const { run, tick, stamp } = picture.moment;
  return {
    ...Object.fromEntries(sections),
    isWhole: revision === 0,
    run,
    tick,
    stamp,
    timeS: picture.timeS,
    nodes: Array.from(picture.tallies.values(), ({ view }) => view).filter(isNew),
    spans: [...picture.spans.values()].filter(isNew),
    lines: picture.lines.filter(isNew),
  };
}

/** The picture's time never goes back, as ROS time can. Simulated time is 0 until it is first heard. */
export function advance(picture: ViewState, moment: Moment): void {
  const { stamp } = picture.moment;
  if (stamp > 0) picture.timeS += Math.max(0, moment.stamp - stamp);
  picture.moment = { run: moment.run, tick: moment.tick, stamp: moment.stamp };
}

export function setSection<Name extends keyof Sections>(picture: ViewState, name: Name, value: Sections[Name]): void {
  picture.sections.set(name, { value, revision: ++picture.revision });
}

function section<Name extends keyof Sections>(picture: ViewState, name: Name): Sections[Name] | undefined {
  return picture.sections.get(name)?.value as Sections[Name] | undefined;
}

export function applyNews(picture: ViewState, news: ViewEvent): void {
  advance(picture, news);
  const revision = ++picture.revision;
  const atS = picture.timeS;
  const amend = (uid: number, change: Partial<NodeView>): void => {
    Object.assign(picture.tallies.get(uid)?.view ?? {}, change, { revision });
  };
  switch (news.kind) {
    case "tree":
      showTree(picture, { file: news.file, treeId: news.treeId, root: news.root });
      break;
    case "runStarted":
      for (const [uid, tally] of picture.tallies) if (tally.view.tries > 0) tally.view = untried(uid, revision);
      break;
    case "changes":
      for (const change of news.changes) applyChange(picture, change);
      break;
    case "attempt":
      amend(news.uid, { attempt: news.text });
      break;
    case "failure":
      amend(news.uid, { failure: { code: news.code, message: news.message, inputs: news.inputs, atS } });
      break;
    case "status":
      if (section(picture, "status") === undefined) joinRun(picture, news.status);
      setSection(picture, "status", news.status);
      break;
    case "blackboard":
      setSection(picture, "blackboard", markChanges(section(picture, "blackboard"), news.values, atS));
      setSection(picture, "omittedKeys", news.omittedKeys ?? 0);
      break;
    case "goals":
      setSection(picture, "goals", news.goals);
      break;
    case "log":
      picture.lines.push({ atS, level: news.level, message: news.message, revision });
      if (picture.lines.length > LINES_KEPT) picture.lines.shift();
      break;
    case "exit":
      setSection(picture, "exitCode", news.code);
  }
}

function untried(uid: number, revision: number): Dated<NodeView> {
  return { uid, standing: "never tried", tries: 0, startS: 0, endS: 0, revision };
}

function showTree(picture: ViewState, tree: TreeView): void {
  // Each part of a recording repeats the tree.
  if (isDeepStrictEqual(tree, section(picture, "tree"))) return;
  setSection(picture, "tree", tree);
  picture.spans.clear();
  picture.tallies.clear();
  for (const { uid, path, children } of descendants(tree.root)) {
    picture.tallies.set(uid, { path, isLeaf: children.length === 0, view: untried(uid, 0), lastSpans: {} });
  }
}

/** A recording whose first parts were deleted opens in mid-run, where only the status tells what is running. */
function joinRun(picture: ViewState, { running }: Status): void {
  const attempts = new Map(
    running.map((text) => {
      const [, path = text, attempt] = /^(.*) \((attempt \d+(?: of \d+)?)\)$/s.exec(text) ?? [];
      return [path, attempt];
    }),
  );
  for (const { path, view } of picture.tallies.values()) {
    if (view.tries > 0 || !attempts.has(path)) continue;
    const { timeS: startS, revision } = picture;
    Object.assign(view, { standing: "running", tries: 1, startS, attempt: attempts.get(path), revision });
  }
}

function applyChange(picture: ViewState, change: StatusChange): void {
  const standing = standingAfter(change);
  const tally = picture.tallies.get(change.uid);
  if (standing === undefined || tally === undefined) return;
  const { view } = tally;
  if (view.standing !== "running") {
    view.tries += 1;
    view.startS = picture.timeS;
    view.attempt = undefined;
  }
  view.standing = standing;
  view.endS = picture.timeS;
  view.revision = picture.revision;
  if (tally.isLeaf && standing !== "running") addSpan(picture, tally);
}

function addSpan(picture: ViewState, { view, lastSpans }: Tally): void {
  const { uid, standing, startS, endS, revision } = view;
  let span = lastSpans[standing];
  if (span === undefined || endS - span.endS > MERGE_S) {
    span = { id: ++picture.spanCount, uid, standing, startS, endS, count: 0, revision };
    lastSpans[standing] = span;
  }
  span.endS = endS;
  span.count += 1;
  span.revision = revision;
  picture.spans.set(span.id, span);
}

function markChanges(before: readonly Value[] | undefined, values: object, atS: number): Value[] {
  const earlier = new Map(before?.map((value) => [value.key, value]));
  return Object.entries(values).map(([key, value]) => {
    const json = JSON.stringify(value) ?? "null";
    const old = earlier.get(key);
    return old?.json === json ? old : { key, json, ...(before && { changedS: atS }) };
  });
}
