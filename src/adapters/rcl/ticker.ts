import { type Pace, WATCHDOG_PERIOD_MS } from "../../ros/transport.js";

/** Node's timers count whole milliseconds, and can wake this early. A second sleep would cost more than it is worth. */
const EARLY_MS = 1;
/** The span over which a simulator's speed is measured. */
const SPEED_SPAN_MS = 100;

export interface TickerOptions {
  readonly periodMs: number;
  readonly time: { readonly isSimulated: boolean; timerMs(): number };
  readonly onTick: () => void;
  readonly onWatchdog: () => void;
}

/**
 * The source of ticks and watchdogs. Waking up is most of what a quiet node costs, so both share one timer, which
 * sleeps for as long as the `Pace` allows. Periods that were missed, in a stall or a jump, are not made up.
 */
export class Ticker {
  readonly #options: TickerOptions;
  #periodMs: number;
  /** On the timer's clock: the earliest time for the next tick, and the time for which one is wanted. */
  #slotMs: number;
  #wantedMs = -Infinity;
  #watchdogMs = performance.now() + WATCHDOG_PERIOD_MS;
  #speed = { ratio: 1, steadyMs: 0, timerMs: 0 };
  #sleep: { readonly untilMs: number; cancel(): void } | undefined;
  #state: "asleep" | "awake" | "stopped" = "asleep";

  constructor(options: TickerOptions) {
    this.#options = options;
    this.#periodMs = options.periodMs;
    this.#slotMs = options.time.timerMs() + options.periodMs;
    this.#arm();
  }

  pace({ tickPeriodMs, tickInMs, watchdogInMs }: Pace): void {
    this.#slotMs += tickPeriodMs - this.#periodMs;
    this.#periodMs = tickPeriodMs;
    this.#wantedMs = tickInMs > 0 ? this.#options.time.timerMs() + tickInMs : -Infinity;
    this.#watchdogMs = performance.now() + watchdogInMs;
    if (this.#state === "asleep") this.#arm();
  }

  /** Leaves nothing in Node's event loop. */
  stop(): void {
    this.#state = "stopped";
    this.#sleep?.cancel();
  }

  readonly #wake = (): void => {
    const { time, onTick, onWatchdog } = this.#options;
    const periodMs = this.#periodMs;
    this.#state = "awake";
    this.#sleep = undefined;
    const nowMs = time.timerMs();
    if (time.isSimulated) this.#followSimulator(nowMs);
    const dueMs = Math.max(this.#slotMs, this.#wantedMs);
    if (dueMs <= nowMs + (time.isSimulated ? 0 : Math.min(EARLY_MS, periodMs / 2))) {
      this.#slotMs = (nowMs - dueMs < periodMs ? dueMs : nowMs) + periodMs;
      this.#wantedMs = -Infinity;
      onTick();
    }
    if (this.#state === "awake" && this.#watchdogMs <= performance.now() + EARLY_MS) {
      this.#watchdogMs = performance.now() + WATCHDOG_PERIOD_MS;
      onWatchdog();
    }
    if (this.#state !== "awake") return;
    this.#state = "asleep";
    this.#arm();
  };

  #followSimulator(timerMs: number): void {
    const periodMs = this.#periodMs;
    const steadyMs = performance.now();
    const before = this.#speed;
    if (this.#slotMs > timerMs + periodMs) this.#slotMs = timerMs + periodMs;
    if (steadyMs - before.steadyMs < SPEED_SPAN_MS) return;
    this.#speed = { ratio: Math.max(1, (timerMs - before.timerMs) / (steadyMs - before.steadyMs)), steadyMs, timerMs };
  }

  #arm(): void {
    const { time } = this.#options;
    const periodMs = this.#periodMs;
    const nowMs = performance.now();
    let tickInMs = Math.max(this.#slotMs, this.#wantedMs) - time.timerMs();
    // A simulator's time comes in steps, and may stand still, so there is no use in looking for it ever more often.
    if (time.isSimulated && tickInMs > 0) tickInMs = Math.max(1, Math.max(tickInMs, periodMs / 2) / this.#speed.ratio);
    const sleepMs = Math.min(tickInMs, this.#watchdogMs - nowMs);
    if (this.#sleep && Math.abs(this.#sleep.untilMs - nowMs - Math.max(0, sleepMs)) < EARLY_MS) return;
    this.#sleep?.cancel();
    if (sleepMs < EARLY_MS / 2) {
      const immediate = setImmediate(this.#wake);
      this.#sleep = { untilMs: nowMs, cancel: () => clearImmediate(immediate) };
    } else {
      const timeout = setTimeout(this.#wake, Math.ceil(sleepMs));
      this.#sleep = { untilMs: nowMs + sleepMs, cancel: () => clearTimeout(timeout) };
    }
  }
}
