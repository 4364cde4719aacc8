import { once } from "node:events";
import { statSync } from "node:fs";
import { STOP_SIGNALS } from "../app/stop-signals.js";
import { serveRecording } from "../monitor/recording.js";
import type { Recording } from "../record/find-recordings.js";
import { readHistory } from "../record/read-history.js";
import { printLines } from "./print-lines.js";

const PROGRESS_EVERY_MS = 1000;
const OTHERS_NAMED = 10;

/** Serves the page for the newest of these until Ctrl-C. It needs no plugin, and works without the first part. */
export async function showRecording(recordings: readonly Recording[], port: number): Promise<number> {
  const recording = recordings.at(-1) as Recording;
  const events = readHistory(recording, progressOf(recording));
  const page = await serveRecording({ port, address: "127.0.0.1", events });
  // Only now, so that Ctrl-C also ends the reading of a long recording.
  const interrupted = Promise.race(STOP_SIGNALS.map((signal) => once(process, signal)));
  printLines([...describeOthers(recordings), `${recording[0].file} is shown at ${page.url} until Ctrl-C.`]);
  await interrupted;
  await page.close();
  return 0;
}

/** Says nothing of a recording that is read within a second. */
function progressOf(recording: Recording): (bytesRead: number) => void {
  // A node that still records may delete its oldest part at any time.
  const bytes = recording.reduce((sum, { file }) => sum + (statSync(file, { throwIfNoEntry: false })?.size ?? 0), 0);
  let toldMs = performance.now();
  return (bytesRead) => {
    if (performance.now() - toldMs < PROGRESS_EVERY_MS) return;
    toldMs = performance.now();
    console.error(`Reading the recording: ${Math.min(100, Math.floor((100 * bytesRead) / bytes))}%`);
  };
}

function describeOthers(recordings: readonly Recording[]): string[] {
  if (recordings.length === 1) return [];
  return [
    `The folder holds ${recordings.length} recordings, and the newest is shown. To see an earlier one, name its file:`,
    ...recordings.slice(-1 - OTHERS_NAMED, -1).map(([{ file }]) => `  ${file}`),
  ];
}
