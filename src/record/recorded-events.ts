import type { RecordedEvent } from "./decode-message.js";
import type { Recording } from "./find-recordings.js";
import type { Channel } from "./format.js";
import { readRecording } from "./read-recording.js";

/** What only a replay needs, which is most of a file. */
export const REPLAY_ONLY: readonly Channel[] = ["start", "answer", "input", "command"];

/** What an observer of the recorded runtime heard, but for inputs and commands. */
export async function* recordedEvents(recording: Recording): AsyncGenerator<RecordedEvent> {
  for await (const entry of readRecording(recording, REPLAY_ONLY)) if ("tick" in entry) yield entry;
}
