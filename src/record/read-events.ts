import type { RecordedEvent } from "./decode-message.js";
import type { Recording, RecordingPart } from "./find-recordings.js";
import type { Channel } from "./format.js";
import { type GapStart, readRecording } from "./read-recording.js";

const REPLAY_ONLY: readonly Channel[] = ["start", "answer", "checkpoint", "input", "command"];

/** In ROS seconds, and on the computer's clock as `Date.now()`. */
interface Time {
  readonly stamp: number;
  readonly wallMs: number;
}

/** Nothing is known from its own time, which is the last step before it or the start of the process, `until` then. */
export interface Gap extends GapStart, Time {
  readonly until: Time;
}

/** Always the last, at the time of the last step that can be read. */
export interface End extends Time {
  readonly kind: "end";
  /** The node's exit is not there: it was killed or still runs, or the rest is lost. */
  readonly isCutOff: boolean;
  readonly file: string;
  /** Set if more is known than that the file just stops. */
  readonly why?: string;
}

/**
 * What an observer of the recorded runtime heard, but for inputs and commands. Each gap is followed by events with
 * `recap`, which have their first stamps and say where things stood at its end.
 */
export async function* readEvents(
  recording: Recording,
  onProgress?: (bytesRead: number) => void,
): AsyncGenerator<(RecordedEvent & Time) | Gap | End> {
  let time: Time | undefined;
  let gap: GapStart | undefined;
  let hasExited = false;
  let bytesRead = 0;
  const startMs = Date.parse(recording[0].header.started);
  const onBlock = (bytes: number): void => {
    bytesRead += bytes;
    onProgress?.(bytesRead);
  };
  for await (const entry of readRecording(recording, REPLAY_ONLY, onBlock)) {
    const now = { stamp: entry.writtenS, wallMs: entry.wallMs };
    if (entry.kind === "gap") {
      const { kind, cause, file, why } = entry;
      if (!gap && cause === "slow") time = now;
      gap = gap ? { ...gap, why: `${gap.why}; ${why}` } : { kind, cause, file, why };
      continue;
    }
    if (entry.kind === "partEnd" && !gap) time = now;
    if (!("tick" in entry)) continue;
    if (gap) {
      time ??= { stamp: Math.max(0, now.stamp - (now.wallMs - startMs) / 1000), wallMs: startMs };
      yield { ...gap, ...time, until: now };
      gap = undefined;
    }
    time = now;
    hasExited = entry.kind === "exit";
    yield entry;
  }
  const { file } = gap ?? (recording.at(-1) as RecordingPart);
  yield { kind: "end", isCutOff: !hasExited, file, ...(gap && { why: gap.why }), stamp: 0, wallMs: startMs, ...time };
}
