import { createReadStream } from "node:fs";
import { McapStreamReader } from "@mcap/core";
import { z } from "zod";
import { type Decoded, messageDecoder } from "./decode-message.js";
import { cannotRead, type Recording, type RecordingPart } from "./find-recordings.js";
import { CHANNELS, type Channel, type Message, TOPIC_PREFIX } from "./format.js";

/** How far a part reaches, in ROS seconds. It tells how long a run went on in which nothing changed. */
interface PartEnd {
  readonly kind: "partEnd";
  readonly stamp: number;
}

/** `wallMs` is the date on the computer that recorded it, as `Date.now()`. */
export type RecordingEntry = (Decoded | PartEnd) & { readonly wallMs: number };

/**
 * The entries of a recording in order, in memory that does not grow. Whatever is missing or damaged shows as a `gap`,
 * except for the end of a file that was never closed but holds steps. `skipped` channels are not even parsed.
 */
export async function* readRecording(
  recording: Recording,
  skipped: readonly Channel[] = [],
): AsyncGenerator<RecordingEntry> {
  let nextPart = 1;
  let wallMs = Date.parse(recording[0].header.started);
  let hasMissed = false;
  for (const part of recording) {
    const number = part.header.part;
    if (number > nextPart) {
      hasMissed = true;
      const missing = number === nextPart + 1 ? `part ${nextPart} is` : `parts ${nextPart} to ${number - 1} are`;
      yield { kind: "gap", why: `${missing} missing`, wallMs };
    }
    nextPart = number + 1;
    for await (const entries of readPart(part, skipped, part === recording.at(-1))) {
      for (const entry of entries) {
        const isRecap = "recap" in entry && entry.recap;
        if (isRecap && !hasMissed) continue;
        if (!isRecap) hasMissed = entry.kind === "gap";
        wallMs = entry.wallMs;
        yield entry;
      }
    }
  }
}

/** For a list of the gaps in several recordings. The reason for a damaged part names its file already. */
export function describeGap(recording: Recording, why: string): string {
  return recording.some(({ file }) => why.startsWith(file)) ? why : `${recording[0].file}: ${why}`;
}

async function* readPart(
  { file, header }: RecordingPart,
  skipped: readonly Channel[],
  isLast: boolean,
): AsyncGenerator<RecordingEntry[]> {
  const reader = new McapStreamReader();
  const channels = new Map<number, Channel>();
  const decode = messageDecoder();
  const text = new TextDecoder();
  let wallMs = Date.parse(header.started);
  let rosNs = 0n;
  let hasMessages = false;
  let problem: string | undefined;

  function takeEntries(entries: RecordingEntry[]): void {
    for (let record = reader.nextRecord(); record; record = reader.nextRecord()) {
      if (record.type === "Channel") {
        const name = record.topic.slice(TOPIC_PREFIX.length) as Channel;
        if (Object.hasOwn(CHANNELS, name) && !skipped.includes(name)) channels.set(record.id, name);
      }
      if (record.type !== "Message") continue;
      hasMessages = true;
      wallMs = Number(record.logTime) / 1e6;
      rosNs = record.publishTime;
      const channel = channels.get(record.channelId);
      if (channel === undefined) continue;
      const body = CHANNELS[channel].parse(JSON.parse(text.decode(record.data)));
      entries.push(Object.assign(decode({ channel, body } as Message), { wallMs }));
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
    yield entries;
    if (problem) break;
  }
  if (!hasMessages && header.part === 1) problem ??= "ends before its first step";
  if (!reader.done() && !isLast) problem ??= "is cut off";
  if (rosNs > 0n) yield [{ kind: "partEnd", stamp: Number(rosNs) / 1e9, wallMs }];
  if (problem) yield [{ kind: "gap", why: `${file} ${problem}. If it is a copy, copy it again`, wallMs }];
}

async function* blocksOf(file: string): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(file);
  } catch (error) {
    cannotRead(file)(error);
  }
}
