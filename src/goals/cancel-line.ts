/** ROS keeps 10 requests for a service and silently drops the rest. */
export const MAX_IN_FLIGHT = 9;
/** Repeats and probes leave room, so that a halt's first cancel never waits behind them. */
const MAX_REPEATS_IN_FLIGHT = 5;
const GIVE_UP_MS = 1000;

const PROBE_PERIOD_MS = 1000;
const FIRST_PROBE_MS = 100;
const SILENCE_MS = 5000;
/** Counted as well as timed, so that a stall of our own does not read as the server's silence. */
const SILENT_REQUESTS = 4;

export interface SavedLine {
  readonly inFlight: readonly (readonly [requestId: number, sentMs: number])[];
  readonly lastRequest: readonly [id: number, ms: number];
  readonly lastHeard: readonly [answeredId: number, ms: number, requestsSince: number];
}

/** The traffic on one action's cancel service: how much more it can take, and whether anybody is answering. */
export class CancelLine {
  readonly #inFlight = new Map<number, number>();
  #lastRequestId = -1;
  #lastRequestMs = -Infinity;
  #lastAnsweredId = -1;
  #heardMs = -Infinity;
  #requestsSinceHeard = 0;

  save(): SavedLine {
    return {
      inFlight: [...this.#inFlight],
      lastRequest: [this.#lastRequestId, this.#lastRequestMs],
      lastHeard: [this.#lastAnsweredId, this.#heardMs, this.#requestsSinceHeard],
    };
  }

  restore({ inFlight, lastRequest, lastHeard }: SavedLine): void {
    for (const [requestId, sentMs] of inFlight) this.#inFlight.set(requestId, sentMs);
    [this.#lastRequestId, this.#lastRequestMs] = lastRequest;
    [this.#lastAnsweredId, this.#heardMs, this.#requestsSinceHeard] = lastHeard;
  }

  hasRoom(urgent: boolean, nowMs: number): boolean {
    for (const [requestId, sentMs] of this.#inFlight) {
      if (nowMs - sentMs >= GIVE_UP_MS) this.#inFlight.delete(requestId);
    }
    return this.#inFlight.size < (urgent ? MAX_IN_FLIGHT : MAX_REPEATS_IN_FLIGHT);
  }

  sent(requestId: number, nowMs: number): void {
    this.#inFlight.set(requestId, nowMs);
    this.#lastRequestId = requestId;
    this.#lastRequestMs = nowMs;
    this.#requestsSinceHeard += 1;
  }

  answered(requestId: number, nowMs: number): void {
    this.#inFlight.delete(requestId);
    this.#lastAnsweredId = Math.max(this.#lastAnsweredId, requestId);
    this.heard(nowMs);
  }

  heard(nowMs: number): void {
    this.#heardMs = nowMs;
    this.#requestsSinceHeard = 0;
  }

  excuseSilence(forMs: number, nowMs: number): void {
    this.#heardMs = Math.min(this.#heardMs + forMs, nowMs);
  }

  /** For a goal that was accepted at `acceptedMs`, when the next request had the number `firstRequestId`. */
  needsProbe(acceptedMs: number, firstRequestId: number, nowMs: number): boolean {
    if (this.#lastRequestId < firstRequestId) return nowMs - acceptedMs >= FIRST_PROBE_MS;
    return nowMs - this.#lastRequestMs >= PROBE_PERIOD_MS;
  }

  /** A server that never answered during the goal may be single-threaded and busy with it, so it is not judged. */
  fellSilent(firstRequestId: number, nowMs: number): boolean {
    return (
      this.#lastAnsweredId >= firstRequestId &&
      this.#requestsSinceHeard >= SILENT_REQUESTS &&
      nowMs - this.#heardMs >= SILENCE_MS
    );
  }
}
