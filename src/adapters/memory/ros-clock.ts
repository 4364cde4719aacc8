import type { Cancel, Scheduler } from "./scheduler.js";

/** ROS time on the graph. It follows the steady clock until a test plays the simulator. */
export class RosClock {
  readonly #scheduler: Scheduler;
  readonly #onChange = new Set<() => void>();
  #anchorNs = 0n;
  #anchorMs = 0;
  #rate = 1;
  #paused = false;
  #heard = false;

  constructor(scheduler: Scheduler) {
    this.#scheduler = scheduler;
  }

  get nowNs(): bigint {
    return this.#anchorNs + BigInt(Math.round((this.#scheduler.nowMs - this.#anchorMs) * this.#speed * 1e6));
  }

  /** ROS seconds to a steady second. */
  setRate(rate: number): void {
    this.#change(() => {
      this.#rate = rate;
    });
  }

  pause(): void {
    this.#change(() => {
      this.#paused = true;
    });
  }

  resume(): void {
    this.#change(() => {
      this.#paused = false;
    });
  }

  /** Forwards or backwards. On a graph with no clock yet, this is the first sample. */
  jumpTo(seconds: number): void {
    this.#change(() => {
      this.#heard = true;
      this.#anchorNs = BigInt(Math.round(seconds * 1e9));
    });
  }

  /** As an rcl timer: it stops during a pause, keeps its rate through a jump and makes up no missed calls. */
  every(periodMs: number, callback: () => void): Cancel {
    const periodNs = BigInt(Math.round(periodMs * 1e6));
    let dueNs = this.nowNs + periodNs;
    let cancel: Cancel | undefined;
    const arm = (): void => {
      cancel?.();
      const nowNs = this.nowNs;
      if (dueNs > nowNs + periodNs) dueNs = nowNs + periodNs;
      if (this.#speed > 0) cancel = this.#scheduler.after(Number(dueNs - nowNs) / 1e6 / this.#speed, fire);
    };
    const fire = (): void => {
      const nowNs = this.nowNs;
      dueNs = (dueNs + periodNs > nowNs ? dueNs : nowNs) + periodNs;
      arm();
      callback();
    };
    this.#onChange.add(arm);
    arm();
    return () => {
      this.#onChange.delete(arm);
      cancel?.();
    };
  }

  get #speed(): number {
    return this.#heard && !this.#paused ? this.#rate : 0;
  }

  #change(apply: () => void): void {
    this.#anchorNs = this.nowNs;
    this.#anchorMs = this.#scheduler.nowMs;
    apply();
    for (const rearm of this.#onChange) rearm();
  }
}
