import TinyQueue from "tinyqueue";

/** Stops a timer that has not fired yet. */
export type Cancel = () => void;

interface Timer {
  readonly dueMs: number;
  readonly order: number;
  callback: (() => void) | undefined;
}

/** The virtual steady clock. Timers fire earliest first, and in the order they were set when they tie. */
export class Scheduler {
  readonly #timers = new TinyQueue<Timer>([], (a, b) => a.dueMs - b.dueMs || a.order - b.order);
  #nowMs = 0;
  #count = 0;

  get nowMs(): number {
    return this.#nowMs;
  }

  get nextDueMs(): number {
    return this.#timers.peek()?.dueMs ?? Infinity;
  }

  /** A timer that is due at `Infinity` never fires, and is not kept. */
  at(dueMs: number, callback: () => void): Cancel {
    const timer: Timer = { dueMs: Math.max(dueMs, this.#nowMs), order: this.#count++, callback };
    if (Number.isFinite(dueMs)) this.#timers.push(timer);
    return () => {
      timer.callback = undefined;
    };
  }

  after(delayMs: number, callback: () => void): Cancel {
    return this.at(this.#nowMs + delayMs, callback);
  }

  advance(ms: number): void {
    const endMs = this.#nowMs + ms;
    for (let next = this.#timers.peek(); next && next.dueMs <= endMs; next = this.#timers.peek()) {
      this.#timers.pop();
      this.#nowMs = next.dueMs;
      next.callback?.();
    }
    this.#nowMs = Math.max(endMs, this.#nowMs);
  }
}
