import type { ServerResponse } from "node:http";
import { setImmediate } from "node:timers/promises";
import type { Observer } from "../runtime/events.js";
import { HEARTBEAT_MS, type LiveFrame, type MapView } from "./frame.js";
import { type Simulated, viewMap } from "./map.js";
import type { Place } from "./monitor-error.js";
import { frameSince } from "./present.js";
import { RunList } from "./run-list.js";
import { withLines } from "./view-event.js";
import { applyViewEvent, createView } from "./view-state.js";
import { refuse, servePage, type WebServer } from "./web-server.js";

const FRAME_MS = 100;
const MAX_VIEWERS = 16;
/** So that the place of a viewer that has left the network is freed. */
const STALLED_MS = 30_000;

interface MonitorOptions extends Place {
  /** Adds the map. */
  readonly simulation?: Simulated;
}

export interface Monitor extends WebServer {
  readonly observer: Observer;
}

/** What a viewer was last sent. */
interface Sent {
  readonly revision: number;
  readonly timeS: number;
  readonly atMs: number;
}

/**
 * Serves the page for a running node. The observer only updates the model. Frames leave on a timer of their own, and
 * none is made for a viewer that has not taken the last, so nothing queues up behind a slow one.
 * Throws a `MonitorError`.
 */
export async function startMonitor({ simulation, ...place }: MonitorOptions): Promise<Monitor> {
  const view = createView();
  const { history } = view;
  const runs = new RunList(history);
  const viewers = new Map<ServerResponse, Sent>();
  let map: MapView | undefined;
  let mappedS: number | undefined;

  function send(viewer: ServerResponse, since: number): void {
    const sentMs = performance.now();
    const frame: LiveFrame = { ...frameSince(view, since), ...(map && { map }), runs: runs.since(since), sentMs };
    viewers.set(viewer, { revision: history.revision, timeS: history.timeS, atMs: sentMs });
    viewer.write(`data: ${JSON.stringify(frame)}\n\n`);
  }

  function sendFrames(): void {
    if (simulation && mappedS !== history.timeS) {
      mappedS = history.timeS;
      map = viewMap(simulation, map);
    }
    for (const [viewer, { revision, timeS, atMs }] of viewers) {
      const quietMs = performance.now() - atMs;
      if (viewer.writableNeedDrain) {
        if (quietMs > STALLED_MS) viewer.destroy();
      } else if (revision !== history.revision || timeS !== history.timeS || quietMs >= HEARTBEAT_MS) {
        send(viewer, revision);
      }
    }
  }

  function addViewer(viewer: ServerResponse): void {
    if (viewers.size >= MAX_VIEWERS) {
      refuse(viewer, 503, `The monitor already has ${MAX_VIEWERS} viewers, which is its limit.`);
      return;
    }
    viewer.writeHead(200, { "content-type": "text/event-stream" }).write("retry: 1000\n\n");
    viewer.on("close", () => viewers.delete(viewer));
    send(viewer, 0);
  }

  const server = await servePage(place, { kind: "live" }, new Map([["/events", addViewer]]));
  const timer = setInterval(sendFrames, FRAME_MS);
  return {
    url: server.url,
    observer: withLines((event) => applyViewEvent(view, event, runs.onNote, Date.now())),
    async close() {
      clearInterval(timer);
      sendFrames();
      // A browser may drop the last frame of a stream that is cut and not ended.
      for (const viewer of viewers.keys()) viewer.end();
      viewers.clear();
      // A write reaches the socket on the next turn of the event loop.
      await setImmediate();
      await server.close();
    },
  };
}
