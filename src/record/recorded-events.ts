import type { Moment, RuntimeEvent } from "../runtime/events.js";
import type { Recording } from "./find-recordings.js";
import { REPLAY_ONLY } from "./read-events.js";
import { readRecording } from "./read-recording.js";
import { RecordingError } from "./recording-error.js";

export { REPLAY_ONLY };

/**
 * What an observer of the recorded runtime heard, but for inputs and commands, with an error in the log for each gap.
 * Throws a `RecordingError` if there is nothing.
 */
export async function* recordedEvents(recording: Recording): AsyncGenerator<RuntimeEvent> {
  let latest: Moment | undefined;
  const firstGaps: string[] = [];
  const tellGap = ({ run, tick, stamp }: Moment, why: string): RuntimeEvent => {
    return { kind: "log", run, tick, stamp, level: "error", message: `The recording has a gap: ${why}.` };
  };
  for await (const entry of readRecording(recording, REPLAY_ONLY)) {
    if (entry.kind === "gap" && latest) yield tellGap(latest, entry.why);
    else if (entry.kind === "gap") firstGaps.push(entry.why);
    if (!("tick" in entry) || entry.kind === "snapshot") continue;
    // A recap keeps each event's first stamp, which would read as a clock that jumps back and forth.
    const event = entry.recap && latest ? { ...entry, stamp: Math.max(entry.stamp, latest.stamp) } : entry;
    for (const why of firstGaps.splice(0)) yield tellGap(event, why);
    latest = event;
    yield event;
  }
  if (firstGaps.length > 0) throw new RecordingError(firstGaps.join("; "));
}
