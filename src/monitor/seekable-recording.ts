import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { deflateSync, inflateSync } from "node:zlib";
import { advanceTo } from "../history/clock.js";
import type { Note } from "../history/history.js";
import type { HistoryEvent } from "../history/history-event.js";
import type { Frame, RecordingOverview } from "./frame.js";
import { Marks } from "./marks.js";
import { MonitorError } from "./monitor-error.js";
import { frameSince, sinceStart } from "./present.js";
import { RunList } from "./run-list.js";
import { type ViewEvent, withLines } from "./view-event.js";
import { applyViewEvent, createView, restoreView } from "./view-state.js";

const EVENTS_PER_STRETCH = 1000;

export type RecordedEvents = AsyncIterable<HistoryEvent> | Iterable<HistoryEvent>;

/** A view, and the events that follow it. */
interface Stretch {
  readonly start: Uint8Array;
  readonly events: [atS: number, event: ViewEvent][];
}

/** A recording that can be shown at any time in it. */
interface SeekableRecording {
  readonly overview: RecordingOverview;
  /** With a run's id it gives that run's end, which time alone cannot pick if the next run began at once. */
  frameAt(timeS: number, run?: string): Promise<Frame>;
  close(): Promise<void>;
}

/**
 * Reads the events once, and stores them in stretches in a temporary file. A seek then reads one stretch, however
 * long the recording is, and only the index stays in memory.
 */
export async function openSeekable(events: RecordedEvents): Promise<SeekableRecording> {
  const file = await openScratchFile();
  const index: { startS: number; revision: number; position: number; length: number }[] = [];
  const view = createView();
  const { history } = view;
  const [runs, marks] = [new RunList(history), new Marks(view)];
  const nowS = (): number => sinceStart(history, history.timeS);
  let stretch: Stretch = { start: serialize(view), events: [] };
  let next = { startS: 0, revision: 0, position: 0 };

  async function store(): Promise<void> {
    const bytes = deflateSync(serialize(stretch), { level: 1 });
    await file.appendFile(bytes).catch(noScratchSpace);
    index.push({ ...next, length: bytes.length });
    next = { startS: nowS(), revision: history.revision, position: next.position + bytes.length };
    stretch = { start: serialize(view), events: [] };
  }

  const observe = withLines((event) => {
    const notes: Note[] = [];
    applyViewEvent(view, event, (note) => notes.push(note));
    notes.forEach(runs.onNote);
    marks.add(event, notes);
    stretch.events.push([nowS(), event]);
  });
  try {
    for await (const event of events) {
      observe(event);
      if (stretch.events.length >= EVENTS_PER_STRETCH) await store();
    }
    await store();
  } catch (error) {
    await file.close();
    throw error;
  }

  const durationS = nowS();
  async function frameAt(wantedS: number, run?: string): Promise<Frame> {
    const timeS = Math.min(Math.max(wantedS, 0), durationS);
    const end = run === undefined ? undefined : runs.findEnd(run, timeS);
    const isWanted = (atS: number, revision: number): boolean => (end === undefined ? atS <= timeS : revision < end);
    const { position, length } = index.findLast(({ startS, revision }) =>
      isWanted(startS, revision),
    ) as (typeof index)[number];
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, position);
    const { start, events }: Stretch = deserialize(inflateSync(buffer));
    const then = restoreView(start);
    for (const [atS, event] of events) if (isWanted(atS, then.history.revision)) applyViewEvent(then, event);
    if (end === undefined) advanceTo(then.history, then.history.firstS + timeS);
    return frameSince(then, 0);
  }
  const overview = {
    durationS,
    isCutOff: history.isCutOff,
    marks: marks.all,
    breaks: marks.breaks,
    runs: runs.since(0),
  };
  return { overview, frameAt, close: () => file.close() };
}

/** It loses its name at once, so that nothing is left behind however the process ends. */
async function openScratchFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `bt-bridge-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600).catch(noScratchSpace);
  await unlink(path);
  return file;
}

function noScratchSpace({ code }: NodeJS.ErrnoException): never {
  throw new MonitorError(`cannot write a temporary file in ${tmpdir()} (${code}). Set TMPDIR to a folder with room`);
}
