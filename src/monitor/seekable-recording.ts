import { randomUUID } from "node:crypto";
import { type FileHandle, open, unlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { deflateSync, inflateSync } from "node:zlib";
import type { RuntimeEvent } from "../runtime/events.js";
import type { Frame, Line } from "./frame.js";
import { MonitorError } from "./monitor-error.js";
import { reportNews, type ViewEvent } from "./view-event.js";
import { advance, applyNews, emptyPicture, frameSince, restorePicture } from "./view-state.js";

const NEWS_PER_STRETCH = 400;
const MARKS_KEPT = 500;

/** A picture, and the news that follows it. */
interface Stretch {
  readonly start: Uint8Array;
  readonly news: [atS: number, news: ViewEvent][];
}

/** A recording that can be shown at any time in it. */
interface SeekableRecording {
  readonly durationS: number;
  /** The latest failures of actions, errors, and ends of runs. */
  readonly marks: readonly Line[];
  frameAt(timeS: number): Promise<Frame>;
  close(): Promise<void>;
}

/**
 * Reads the events once, and stores them in stretches in a temporary file. A seek then reads one stretch, however
 * long the recording is, and only the index stays in memory.
 */
export async function windReel(
  events: AsyncIterable<RuntimeEvent> | Iterable<RuntimeEvent>,
): Promise<SeekableRecording> {
  const file = await openScratchFile();
  const index: { startS: number; position: number; length: number }[] = [];
  const marks: Line[] = [];
  const picture = emptyPicture();
  let stretch: Stretch = { start: serialize(picture), news: [] };
  let position = 0;

  async function store(): Promise<void> {
    const bytes = deflateSync(serialize(stretch), { level: 1 });
    await file.appendFile(bytes).catch(noScratchSpace);
    index.push({ startS: stretch.news[0]?.[0] ?? picture.timeS, position, length: bytes.length });
    position += bytes.length;
    stretch = { start: serialize(picture), news: [] };
  }

  const report = reportNews((news, cause) => {
    applyNews(picture, news);
    stretch.news.push([picture.timeS, news]);
    if (news.kind !== "log" || (news.level === "info" && cause.kind !== "runEnded")) return;
    marks.push({ atS: picture.timeS, level: news.level, message: news.message });
    if (marks.length > MARKS_KEPT) marks.shift();
  });
  try {
    for await (const event of events) {
      report(event);
      if (stretch.news.length >= NEWS_PER_STRETCH) await store();
    }
    await store();
  } catch (error) {
    await file.close();
    throw error;
  }

  const durationS = picture.timeS;
  async function frameAt(wantedS: number): Promise<Frame> {
    const timeS = Math.min(Math.max(wantedS, 0), durationS);
    const { position, length } = index.findLast(({ startS }) => startS <= timeS) as (typeof index)[number];
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, position);
    const { start, news }: Stretch = deserialize(inflateSync(buffer));
    const then = restorePicture(start);
    for (const [atS, item] of news) if (atS <= timeS) applyNews(then, item);
    advance(then, { ...then.moment, stamp: then.moment.stamp + timeS - then.timeS });
    return frameSince(then, 0);
  }
  return { durationS, marks, frameAt, close: () => file.close() };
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
