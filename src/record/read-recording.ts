import { createReadStream } from "node:fs";
import { McapStreamReader } from "@mcap/core";
import { z } from "zod";
import { type Decoded, messageDecoder } from "./decode-message.js";
import { cannotRead, type Part, type Recording } from "./find-recordings.js";
import { CHANNELS, type Channel, type Message, TOPIC_PREFIX } from "./format.js";

/** `wallMs` is the date on the computer that recorded it, as `Date.now()`. */
export type Entry = Decoded & { readonly wallMs: number };

/**
 * The entries of a recording in order, in memory that does not grow. Whatever is missing or damaged shows as a `gap`,
 * except for the end of a file that was never closed. `skipped` channels are not even parsed.
 */
export async function* readRecording(recording: Recording, skipped: readonly Channel[] = []): AsyncGenerator<Entry> {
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

async function* readPart(
  { file, header }: Part,
  skipped: readonly Channel[],
  isLast: boolean,
): AsyncGenerator<Entry[]> {
  const reader = new McapStreamReader();
  const channels = new Map<number, Channel>();
  const decode = messageDecoder();
  const text = new TextDecoder();
  let wallMs = Date.parse(header.started);

  function takeEntries(entries: Entry[]): void {
    for (let record = reader.nextRecord(); record; record = reader.nextRecord()) {
      if (record.type === "Channel") {
        const name = record.topic.slice(TOPIC_PREFIX.length) as Channel;
        if (Object.hasOwn(CHANNELS, name) && !skipped.includes(name)) channels.set(record.id, name);
      }
      const channel = record.type === "Message" && channels.get(record.channelId);
      if (record.type !== "Message" || !channel) continue;
      wallMs = Number(record.logTime) / 1e6;
      const body = CHANNELS[channel].parse(JSON.parse(text.decode(record.data)));
      entries.push(Object.assign(decode({ channel, body } as Message), { wallMs }));
    }
  }

  for await (const block of blocksOf(file)) {
    const entries: Entry[] = [];
    try {
      reader.append(block);
      takeEntries(entries);
    } catch (error) {
      const problem = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
      yield [...entries, { kind: "gap", why: `${file} is damaged (${problem})`, wallMs }];
      return;
    }
    yield entries;
  }
  if (!reader.done() && !isLast) yield [{ kind: "gap", why: `${file} is cut off`, wallMs }];
}

async function* blocksOf(file: string): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(file);
  } catch (error) {
    cannotRead(file)(error);
  }
}
