import { createReadStream } from "node:fs";
import { McapStreamReader } from "@mcap/core";
import { z } from "zod";
import { type Decoded, messageDecoder } from "./decode-message.js";
import { cannotRead, type Recording, type RecordingPart } from "./find-recordings.js";
import { CHANNELS, type Channel, type Message, TOPIC_PREFIX } from "./format.js";
import { unfoldSteps } from "./steps.js";
import { decompressHandlers } from "./zstd.js";

/** At the time of a part's last step. It tells how long a run went on in which nothing changed. */
interface PartEnd {
  readonly kind: "partEnd";
}

/** Steps are missing from here on. */
export interface GapStart {
  readonly kind: "gap";
  /** Parts that are not there, a file that is not whole, or a disk that could not keep up. */
  readonly cause: "missing" | "damaged" | "slow";
  /** The file that has the gap, or else the one that follows it. */
  readonly file: string;
  readonly why: string;
}

/** When an entry was written: on the computer's clock, as `Date.now()`, and in ROS seconds. */
interface Written {
  readonly wallMs: number;
  readonly writtenS: number;
}

type Kept = Exclude<Decoded, { kind: "gap" }>;

export type RecordingEntry = (Kept | GapStart | PartEnd) & Written;

/**
 * The entries of a recording in order, in memory that does not grow. Whatever is missing or damaged shows as a `gap`,
 * except for the end of a file that was never closed but holds steps. `skipped` channels are not even parsed.
 */
export async function* readRecording(
  recording: Recording,
  skipped: readonly Channel[] = [],
  onBlock?: (bytes: number) => void,
): AsyncGenerator<RecordingEntry> {
  let nextPart = 1;
  let last: Written = { wallMs: Date.parse(recording[0].header.started), writtenS: 0 };
  let hasMissed = false;
  for (const part of recording) {
    const number = part.header.part;
    if (number > nextPart) {
      hasMissed = true;
      const missing = number === nextPart + 1 ? `part ${nextPart} is` : `parts ${nextPart} to ${number - 1} are`;
      yield { kind: "gap", cause: "missing", file: part.file, why: `${missing} missing`, ...timesOf(last) };
    }
    nextPart = number + 1;
    for await (const entries of readPart(part, timesOf(last), skipped, part === recording.at(-1), onBlock)) {
      for (const entry of entries) {
        const isRecap = "recap" in entry && entry.recap;
        if (isRecap && !hasMissed) continue;
        if (!isRecap) hasMissed = entry.kind === "gap";
        last = entry;
        yield entry;
      }
    }
  }
}

function timesOf({ wallMs, writtenS }: Written): Written {
  return { wallMs, writtenS };
}

async function* readPart(
  { file, header }: RecordingPart,
  before: Written,
  skipped: readonly Channel[],
  isLast: boolean,
  onBlock: ((bytes: number) => void) | undefined,
): AsyncGenerator<RecordingEntry[]> {
  const reader = new McapStreamReader({ decompressHandlers });
  const channels = new Map<number, Channel>();
  const decode = messageDecoder();
  const text = new TextDecoder();
  let written = before;
  let count = 0;
  let problem: string | undefined;

  /** Messages are numbered, so that a chunk which is gone without a trace still shows. */
  function expectCount(expected: number): void {
    if (expected !== count) throw new Error(`its messages from number ${count} are missing or out of order`);
  }

  function takeSteps(steps: Message & { channel: "steps" }, entries: RecordingEntry[]): void {
    const withInputs = !skipped.includes("input");
    if (withInputs && steps.body.fields) entries.push({ ...(decode(steps) as Kept), ...written });
    for (const { message, stamp, earlierMs } of unfoldSteps(steps.body, withInputs)) {
      if (skipped.includes(message.channel)) continue;
      entries.push(Object.assign(decode(message) as Kept, { wallMs: written.wallMs - earlierMs, writtenS: stamp }));
    }
  }

  function takeEntries(entries: RecordingEntry[]): void {
    for (let record = reader.nextRecord(); record; record = reader.nextRecord()) {
      if (record.type === "Channel") {
        const name = record.topic.slice(TOPIC_PREFIX.length) as Channel;
        if (Object.hasOwn(CHANNELS, name) && !skipped.includes(name)) channels.set(record.id, name);
      }
      if (record.type === "Statistics") expectCount(Number(record.messageCount));
      if (record.type !== "Message") continue;
      expectCount(record.sequence);
      count += 1;
      written = { wallMs: Number(record.logTime) / 1e6, writtenS: Number(record.publishTime) / 1e9 };
      const channel = channels.get(record.channelId);
      if (channel === undefined) continue;
      const body = CHANNELS[channel].parse(JSON.parse(text.decode(record.data)));
      const message = { channel, body } as Message;
      if (message.channel === "steps") {
        takeSteps(message, entries);
        continue;
      }
      const entry = decode(message);
      entries.push(
        entry.kind === "gap" ? { ...entry, cause: "slow", file, ...written } : Object.assign(entry, written),
      );
    }
  }

  for await (const block of blocksOf(file)) {
    const entries: RecordingEntry[] = [];
    try {
      reader.append(block);
      takeEntries(entries);
    } catch (error) {
      problem = `is damaged (${error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message})`;
    }
    onBlock?.(block.length);
    yield entries;
    if (problem) break;
  }
  if (count === 0 && header.part === 1) problem ??= "ends before its first step";
  if (!reader.done() && !isLast) problem ??= "is cut off";
  if (count > 0) yield [{ kind: "partEnd", ...written }];
  const why = `${file} ${problem}. If it is a copy, copy it again`;
  if (problem) yield [{ kind: "gap", cause: "damaged", file, why, ...written }];
}

async function* blocksOf(file: string): AsyncGenerator<Buffer> {
  try {
    // A block can unfold into a hundred times its size.
    yield* createReadStream(file, { highWaterMark: 16 * 1024 });
  } catch (error) {
    cannotRead(file)(error);
  }
}
