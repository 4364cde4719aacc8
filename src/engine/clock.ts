export interface Timer {
  readonly dueMs: number;
  readonly fire: () => void;
}

/** The time that nodes see. It moves only when its owner advances it, so it can follow a simulator or a test. */
export class Clock {
  #nowMs: number;
  readonly #timers = new Set<Timer>();
  /** No timer is due before this. A cancelled timer may leave it too early, which costs one search. */
  #nextDueMs = Number.POSITIVE_INFINITY;
  #wakeMs = Number.POSITIVE_INFINITY;

  constructor(nowMs = 0) {
    this.#nowMs = nowMs;
  }

  get nowMs(): number {
    return this.#nowMs;
  }

  /** Says that the node being ticked must be ticked again by this time, even if nothing else happens. */
  wakeAt(dueMs: number): void {
    if (dueMs < this.#wakeMs) this.#wakeMs = dueMs;
  }

  /** The earliest time that a timer, or a node since the last `advance`, has asked for. */
  get nextWakeMs(): number {
    return Math.min(this.#wakeMs, this.#nextDueMs);
  }

  /** Calls `fire` during the `advance` that reaches `dueMs`. */
  startTimerAt(dueMs: number, fire: () => void): Timer {
    const timer = { dueMs, fire };
    this.#timers.add(timer);
    this.#nextDueMs = Math.min(this.#nextDueMs, timer.dueMs);
    return timer;
  }

  cancelTimer(timer: Timer | undefined): void {
    if (timer) this.#timers.delete(timer);
  }

  /** Moves time on and fires the timers that fall due, earliest first. A timer can halt nodes, and so throw a TickError. */
  advance(deltaMs: number): void {
    const endMs = this.#nowMs + deltaMs;
    this.#wakeMs = Number.POSITIVE_INFINITY;
    try {
      while (this.#nextDueMs <= endMs) this.#fireUntil(endMs);
    } finally {
      this.#nowMs = endMs;
    }
  }

  #fireUntil(endMs: number): void {
    const due = [...this.#timers].filter((timer) => timer.dueMs <= endMs).sort((a, b) => a.dueMs - b.dueMs);
    for (const timer of due) {
      // An earlier timer may have halted this one's node.
      if (!this.#timers.delete(timer)) continue;
      this.#nowMs = Math.max(this.#nowMs, timer.dueMs);
      timer.fire();
    }
    this.#nextDueMs = Number.POSITIVE_INFINITY;
    for (const timer of this.#timers) this.#nextDueMs = Math.min(this.#nextDueMs, timer.dueMs);
  }
}
