import { HEARTBEAT_MS, type LiveFrame } from "../frame.js";
import { showConnected, showStale } from "./connection.js";

const STALE_MS = 2.5 * HEARTBEAT_MS;
/** A link that dies without a word, or has a long backlog, is given up after this long. */
const GIVE_UP_MS = 10_000;
const CHECK_MS = 250;

/** Follows the node for as long as the page is open, through restarts and lost links. */
export function followNode(onFrame: (frame: LiveFrame) => void): void {
  let stream: EventSource | undefined;
  let openedMs = 0;
  /** Our clock less the server's, as the quickest frame on this connection showed it. */
  let offsetMs = Infinity;
  /** When the newest frame was made, on our clock. One that sat in a queue is old when it arrives. */
  let madeMs = performance.now();
  let exitCode: number | undefined;
  let isBroken = false;
  let refusal: string | undefined;

  function connect(): void {
    stream?.close();
    openedMs = performance.now();
    stream = new EventSource("events");
    stream.onerror = () => {
      isBroken = true;
      // An EventSource gives up when it is refused, and does not tell why.
      if (stream?.readyState === EventSource.CLOSED) void askWhyRefused();
      else refusal = undefined;
      check();
    };
    stream.onmessage = ({ data }) => {
      const frame: LiveFrame = JSON.parse(data);
      if (frame.isWhole) [offsetMs, exitCode, isBroken, refusal] = [Infinity, undefined, false, undefined];
      offsetMs = Math.min(offsetMs, performance.now() - frame.sentMs);
      madeMs = frame.sentMs + offsetMs;
      exitCode ??= frame.exitCode;
      onFrame(frame);
      check();
    };
  }

  async function askWhyRefused(): Promise<void> {
    const response = await fetch("events").catch(() => undefined);
    refusal = response?.status === 503 ? await response.text() : undefined;
    if (response?.ok) await response.body?.cancel();
  }

  function check(): void {
    const ageMs = performance.now() - madeMs;
    if (refusal) {
      showStale(`${refusal} This page keeps trying, and connects once one of them is closed.`);
    } else if (isBroken || ageMs > STALE_MS) {
      const cause = exitCode === undefined ? "No news from the node." : `The node exited with code ${exitCode}.`;
      showStale(`${cause} What you see is ${Math.round(ageMs / 1000)} s old. Reconnecting…`);
    } else if (exitCode !== undefined) {
      showConnected("■ Finished", "never tried");
    } else if (offsetMs < Infinity) {
      showConnected("● Live", "succeeded");
    }
    if (Math.min(ageMs, performance.now() - openedMs) > GIVE_UP_MS) connect();
  }

  connect();
  setInterval(check, CHECK_MS);
}
