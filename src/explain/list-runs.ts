import { applyEvent } from "../history/apply-event.js";
import { createHistory, type Note, type RunRecord } from "../history/history.js";
import type { Recording } from "../record/find-recordings.js";
import { type OnProgress, readHistory } from "../record/read-history.js";
import { RecordingError } from "../record/recording-error.js";
import { type ClockReading, formatDate, parseTime, type WantedTime } from "./parse-time.js";

const IDS_SHOWN = 10;
const SHORT_ID_LENGTH = 8;

export interface RunListing {
  readonly run: RunRecord;
  /** Its own, and those of the goals that took it over. */
  readonly ids: string[];
  /** Its place among the runs of its recording, from 1. */
  readonly number: number;
  readonly recording: Recording;
  /** When it was asked for. */
  readonly asked: ClockReading;
  /** How long it lasted, or was seen to. */
  seconds: number;
}

export interface RunChoice {
  /** An id, or the start of one. */
  readonly run?: string | undefined;
  /** ROS seconds, a time of day, or a date and time. */
  readonly at?: string | undefined;
}

export interface ChosenRun {
  readonly chosen: RunListing;
  /** The runs of its recording. */
  readonly all: readonly RunListing[];
  /** Those of later recordings, which may hide a better choice. */
  readonly laterGaps: readonly string[];
  /** Set for `at`. */
  readonly time: WantedTime | undefined;
}

/** Whether a note is the first that tells of a run, or of a goal that was refused. */
export function isNewRun(note: Note): note is Note & { run: RunRecord } {
  return note.kind === "run" || note.kind === "refused";
}

export async function listRuns(
  recording: Recording,
  onProgress?: OnProgress,
): Promise<{ runs: RunListing[]; gaps: string[]; endMs: number }> {
  const history = createHistory();
  const runs: RunListing[] = [];
  const gaps: string[] = [];
  let latest: RunListing | undefined;
  function noteLength(): void {
    if (latest && latest.run.state !== "not recorded") latest.seconds = lengthOf(latest.run, history.timeS);
  }
  function onNote(note: Note): void {
    if (note.kind === "gap" || note.kind === "ended") noteLength();
    if (note.kind === "takenOver") latest?.ids.push(note.id);
    if (!isNewRun(note)) return;
    const { run } = note;
    const asked = { stamp: history.stamp + (run.startS - history.timeS), dateMs: run.startDateMs };
    runs.push({ run, ids: [run.id], number: runs.length + 1, recording, asked, seconds: 0 });
    if (note.kind === "run") latest = runs.at(-1);
  }
  const listener = { onNote };
  for await (const event of readHistory(recording, onProgress)) {
    applyEvent(history, event, listener);
    if ((event.kind === "gap" || event.kind === "end") && event.why) gaps.push(describeGap(recording, event.why));
  }
  noteLength();
  return { runs, gaps, endMs: history.dateMs };
}

/** For a list of the gaps in several recordings. The reason for a damaged part names its file already. */
export function describeGap(recording: Recording, why: string): string {
  return recording.some(({ file }) => why.includes(file)) ? why : `${recording[0].file}: ${why}`;
}

function lengthOf({ startS, endS }: RunRecord, nowS: number): number {
  return (endS ?? nowS) - startS;
}

/**
 * The latest run with that id, the last one to have begun by that time, or else the latest of all. Recordings are read
 * newest first, and no further back than needed. Throws a `RecordingError`.
 */
export async function chooseRun(
  recordings: readonly Recording[],
  { run: id, at }: RunChoice,
  onProgress?: OnProgress,
): Promise<ChosenRun> {
  const read: { runs: RunListing[]; laterGaps: string[] }[] = [];
  const gaps: string[] = [];
  let time: WantedTime | undefined;
  for (const recording of recordings.toReversed()) {
    const { runs, ...found } = await listRuns(recording, onProgress);
    if (at !== undefined) time ??= parseTime(at, found.endMs);
    const begun = runs.filter(({ asked }) => time === undefined || time.left(asked) >= 0);
    const chosen = id === undefined ? latestOf(begun) : runs.findLast(({ ids }) => ids.includes(id));
    if (chosen) return { chosen, all: runs, laterGaps: gaps, time };
    read.unshift({ runs, laterGaps: [...gaps] });
    gaps.push(...found.gaps);
  }

  const seen = read.flatMap(({ runs }) => runs);
  const [first] = seen;
  const unread = gaps.length > 0 ? `. Not everything could be read: ${gaps.join("; ")}` : "";
  if (first === undefined) {
    throw new RecordingError(
      unread ? `no run was found${unread}` : "no run was recorded: the node was never asked to start one",
    );
  }
  if (id === undefined) {
    const when = `${formatDate(first.asked.dateMs)}, ROS time ${first.asked.stamp.toFixed(3)}`;
    throw new RecordingError(`no ${unread && "recorded "}run had begun by ${at}. The first began at ${when}${unread}`);
  }
  const chosen = byPrefix(seen, id, unread);
  const { runs, laterGaps } = read.find(({ runs }) => runs.includes(chosen)) as (typeof read)[number];
  return { chosen, all: runs, laterGaps, time };
}

/** The navigator names a run after its goal, in 32 hex digits. This cuts those as short as tells them apart. */
export function shortIds(listings: readonly RunListing[]): (id: string) => string {
  const isLong = (id: string): boolean => /^[0-9a-f]{32}$/.test(id);
  const ids = [...new Set(listings.map(({ run }) => run.id).filter(isLong))];
  let length = SHORT_ID_LENGTH;
  while (new Set(ids.map((id) => id.slice(0, length))).size < ids.length) length += 1;
  return (id) => (isLong(id) ? id.slice(0, length) : id);
}

/** A goal that was refused during a run is part of that run's story. */
function latestOf(listings: readonly RunListing[]): RunListing | undefined {
  const last = listings.at(-1);
  const real = listings.findLast(({ run }) => run.state !== "refused");
  return last && real && last.run.startS < real.run.startS + real.seconds ? real : last;
}

/** Runs that are counted from 1 are named in full, so that 1 never finds 12. */
function byPrefix(listings: readonly RunListing[], prefix: string, unread: string): RunListing {
  const isMatch = (id: string): boolean => prefix !== "" && id.startsWith(prefix) && !/^\d{1,9}$/.test(id);
  const matches = listings.filter(({ ids }) => ids.some(isMatch));
  const last = matches.at(-1);
  if (last && matches.every(({ run }) => run.id === last.run.id)) return last;
  const shorten = shortIds(listings);
  const named = (last ? matches : listings).slice(-IDS_SHOWN).map(({ run }) => shorten(run.id));
  const ids = [...new Set(named)].join(", ");
  throw new RecordingError(
    last
      ? `several runs start with "${prefix}", among them ${ids}. Give more of the id`
      : `there is no run "${prefix}". The latest runs are: ${ids}. "why --list" shows them all${unread}`,
  );
}
