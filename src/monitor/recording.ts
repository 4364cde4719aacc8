import type { RuntimeEvent } from "../runtime/events.js";
import type { Place } from "./monitor-error.js";
import { windReel } from "./seekable-recording.js";
import { type Route, refuse, sendJson, servePage, type WebServer } from "./web-server.js";

interface RecordingOptions extends Place {
  /** Read once, before the page is served. */
  readonly events: AsyncIterable<RuntimeEvent> | Iterable<RuntimeEvent>;
}

/** Serves the page for a recording, with a time slider. Throws a `MonitorError`. */
export async function serveRecording({ events, ...place }: RecordingOptions): Promise<WebServer> {
  const reel = await windReel(events);
  const frame: Route = async (response, query) => {
    const timeS = Number(query.get("at"));
    if (Number.isNaN(timeS)) refuse(response, 400, '"at" must be a number of seconds.');
    else sendJson(response, await reel.frameAt(timeS));
  };
  try {
    const { durationS, marks } = reel;
    const server = await servePage(place, { kind: "recording", durationS, marks }, new Map([["/frame", frame]]));
    return { url: server.url, close: () => server.close().then(reel.close) };
  } catch (error) {
    await reel.close();
    throw error;
  }
}
