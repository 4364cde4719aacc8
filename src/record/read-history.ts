import type { HistoryEvent } from "../history/history-event.js";
import type { Recording } from "./find-recordings.js";
import { readEvents } from "./read-events.js";
import { upgradeFormat1 } from "./upgrade-format-1.js";

export type OnProgress = (bytesRead: number, recording: Recording) => void;

/** The events that build the model of a recording's runs, whatever its format. */
export async function* readHistory(recording: Recording, onProgress?: OnProgress): AsyncGenerator<HistoryEvent> {
  const upgrade = recording[0].header.format === 1 ? upgradeFormat1() : undefined;
  for await (const event of readEvents(recording, (bytesRead) => onProgress?.(bytesRead, recording))) {
    if (upgrade) for (const upgraded of upgrade(event)) yield upgraded;
    else yield event;
  }
}
