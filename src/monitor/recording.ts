import type { Place } from "./monitor-error.js";
import { openSeekable, type RecordedEvents } from "./seekable-recording.js";
import { type Route, refuse, sendJson, servePage, type WebServer } from "./web-server.js";

interface RecordingOptions extends Place {
  /** Read once, before the page is served. */
  readonly events: RecordedEvents;
}

/** Serves the page for a recording, with a time slider. Throws a `MonitorError`. */
export async function serveRecording({ events, ...place }: RecordingOptions): Promise<WebServer> {
  const recording = await openSeekable(events);
  const frame: Route = async (response, query) => {
    const timeS = Number(query.get("at"));
    if (Number.isNaN(timeS)) refuse(response, 400, '"at" must be a number of seconds.');
    else sendJson(response, await recording.frameAt(timeS, query.get("run") ?? undefined));
  };
  try {
    const server = await servePage(place, { kind: "recording", ...recording.overview }, new Map([["/frame", frame]]));
    return { url: server.url, close: () => server.close().then(recording.close) };
  } catch (error) {
    await recording.close();
    throw error;
  }
}
