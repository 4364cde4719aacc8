import { once } from "node:events";
import { STOP_SIGNALS } from "../app/stop-signals.js";
import type { HistoryEvent } from "../history/history-event.js";
import { serveRecording } from "../monitor/recording.js";
import type { Recording } from "../record/find-recordings.js";
import { readHistory } from "../record/read-history.js";
import { RecordingError } from "../record/recording-error.js";
import { printLines } from "./print-lines.js";
import { showProgress } from "./progress.js";

const OTHERS_NAMED = 10;

/** Serves the page for the newest of these until Ctrl-C. It needs no plugin, and works without the first part. */
export async function showRecording(recordings: readonly Recording[], port: number): Promise<number> {
  const recording = recordings.at(-1) as Recording;
  const events = refuseEmpty(readHistory(recording, showProgress()));
  const page = await serveRecording({ port, address: "127.0.0.1", events });
  // Only now, so that Ctrl-C also ends the reading of a long recording.
  const interrupted = Promise.race(STOP_SIGNALS.map((signal) => once(process, signal)));
  printLines([...describeOthers(recordings), `${recording[0].file} is shown at ${page.url} until Ctrl-C.`]);
  await interrupted;
  await page.close();
  return 0;
}

/** A file of which not one step can be read would make an empty page. */
async function* refuseEmpty(events: AsyncIterable<HistoryEvent>): AsyncGenerator<HistoryEvent> {
  let isFirst = true;
  for await (const event of events) {
    if (isFirst && event.kind === "end" && event.why) throw new RecordingError(event.why);
    isFirst = false;
    yield event;
  }
}

function describeOthers(recordings: readonly Recording[]): string[] {
  if (recordings.length === 1) return [];
  return [
    `The folder holds ${recordings.length} recordings, and the newest is shown. To see an earlier one, name its file:`,
    ...recordings.slice(-1 - OTHERS_NAMED, -1).map(([{ file }]) => `  ${file}`),
  ];
}
