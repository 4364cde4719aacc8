import type { RunOutcome } from "../runtime/events.js";
import type { RecordedEvent } from "./decode-message.js";
import type { Recording } from "./find-recordings.js";
import { describeGap, type RecordingEntry, readRecording } from "./read-recording.js";
import { REPLAY_ONLY } from "./recorded-events.js";
import { RecordingError } from "./recording-error.js";

/** No simulator's clock gets this far, so a later ROS time is the system's. */
const SYSTEM_TIME_FROM_S = 1e9;
const DAY_MS = 24 * 3600 * 1000;
const IDS_SHOWN = 10;

export interface RunListing {
  readonly id: string;
  /** Its place among the runs of its recording, from 1. An id can be used twice. */
  readonly number: number;
  readonly recording: Recording;
  readonly startStamp: number;
  readonly startMs: number;
  outcome: RunOutcome | undefined;
}

export interface RunChoice {
  readonly run?: string | undefined;
  /** ROS seconds, a time of day, or a date and time. */
  readonly at?: string | undefined;
}

/** Gives the number of the run that each event of a recording falls in, or 0 before the first. */
export function runCounter(): (event: RecordedEvent) => number {
  let number = 0;
  let id: RecordedEvent["run"] = null;
  let hasEnded = false;
  return (event) => {
    if (event.kind !== "status" && event.kind !== "runStarted" && event.kind !== "runEnded") return number;
    const isOfLiveRun = !event.recap && (event.kind !== "status" || event.status.state === "waiting");
    if (event.run !== id || (hasEnded && isOfLiveRun)) {
      number += 1;
      id = event.run;
      hasEnded = false;
    }
    hasEnded ||= event.kind === "runEnded";
    return number;
  };
}

/** ROS time is preferred where it is the system's, since it follows a clock that was set after the node started. */
export function dateMs({ stamp, wallMs }: RecordingEntry & { readonly stamp: number }): number {
  return stamp > SYSTEM_TIME_FROM_S ? stamp * 1000 : wallMs;
}

/**
 * The latest run with that id, the last one to have begun by that time, or else the latest of all. It comes with the
 * other runs of its recording, and the gaps of later recordings, which may hide a better choice. Recordings are read
 * newest first, and no further back than needed.
 */
export async function chooseRun(
  recordings: readonly Recording[],
  { run, at }: RunChoice,
): Promise<{ chosen: RunListing; all: RunListing[]; laterGaps: string[] }> {
  let seen: RunListing[] = [];
  const laterGaps: string[] = [];
  let matches: ((listing: RunListing) => boolean) | undefined;
  for (const recording of recordings.toReversed()) {
    const { runs, gaps, endMs } = await listRuns(recording);
    matches ??= at === undefined ? ({ id }) => run === undefined || id === run : begunBy(at, endMs);
    const chosen = runs.findLast(matches);
    if (chosen) return { chosen, all: runs, laterGaps };
    laterGaps.push(...gaps);
    seen = [...runs, ...seen];
  }
  const [first] = seen;
  const unread = laterGaps.length > 0 ? `. Not everything could be read: ${laterGaps.join("; ")}` : "";
  if (first === undefined) {
    throw new RecordingError(
      unread ? `no run was found${unread}` : "no run was recorded: the node was never asked to start one",
    );
  }
  if (run !== undefined) {
    const ids = [...new Set(seen.slice(-IDS_SHOWN).map(({ id }) => id))].join(", ");
    throw new RecordingError(`there is no run "${run}". The latest runs are: ${ids}${unread}`);
  }
  const when = `${formatDate(first.startMs)}, ROS time ${first.startStamp.toFixed(3)}`;
  throw new RecordingError(`no run had begun by ${at}. The first began at ${when}${unread}`);
}

/** In this computer's time zone, and in a form that `--at` accepts. */
export function formatDate(ms: number): string {
  return new Date(ms).toLocaleString("sv-SE");
}

async function listRuns(recording: Recording): Promise<{ runs: RunListing[]; gaps: string[]; endMs: number }> {
  const runs: RunListing[] = [];
  const gaps: string[] = [];
  const count = runCounter();
  let endMs = Date.parse(recording[0].header.started);
  for await (const entry of readRecording(recording, [...REPLAY_ONLY, "changes", "blackboard", "goals"])) {
    if (entry.kind === "gap") gaps.push(describeGap(recording, entry.why));
    if ("stamp" in entry) endMs = dateMs(entry);
    if (!("tick" in entry)) continue;
    const number = count(entry);
    if (number > runs.length) {
      runs.push({ id: `${entry.run}`, number, recording, startStamp: entry.stamp, startMs: endMs, outcome: undefined });
    }
    const current = runs.at(-1);
    if (current && entry.kind === "runEnded") current.outcome = entry.outcome;
  }
  return { runs, gaps, endMs };
}

/** A time of day is taken on the day that puts it nearest to `endMs`, looking back rather than ahead. */
function begunBy(at: string, endMs: number): (listing: RunListing) => boolean {
  if (/^\d+(\.\d+)?$/.test(at)) return ({ startStamp }) => startStamp <= Number(at);
  const isTimeOfDay = /^\d\d?:\d\d(:\d\d(\.\d+)?)?$/.test(at);
  const isDate = /^\d{4}-\d\d-\d\d[ T]\d\d?:\d\d/.test(at);
  let atMs = Date.parse(isTimeOfDay ? `${formatDate(endMs).slice(0, 10)} ${at}` : at);
  if (Number.isNaN(atMs) || !(isTimeOfDay || isDate)) {
    throw new RecordingError(
      `--at cannot be "${at}". Give ROS seconds, a time such as 14:05:30, or "2026-03-01 14:05"`,
    );
  }
  if (isTimeOfDay && atMs > endMs + DAY_MS / 24) atMs -= DAY_MS;
  // Dates are shown to the second, and one that was shown must find its run.
  return ({ startMs }) => Math.floor(startMs / 1000) * 1000 <= atMs;
}
