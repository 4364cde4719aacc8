import type { Clocks } from "../ros/transport.js";

interface SavedClock {
  readonly nowS: number;
  readonly last: Clocks | undefined;
  readonly offsetNs: bigint;
}

/** ROS time with every step back taken out. Durations come from it; until the first such step the two are equal. */
export class MonotonicClock {
  nowS = 0;
  readonly #isSimulated: boolean;
  #last: Clocks | undefined;
  #offsetNs = 0n;

  constructor(isSimulated: boolean) {
    this.#isSimulated = isSimulated;
  }

  save(): SavedClock {
    return { nowS: this.nowS, last: this.#last, offsetNs: this.#offsetNs };
  }

  restore({ nowS, last, offsetNs }: SavedClock): void {
    this.nowS = nowS;
    this.#last = last;
    this.#offsetNs = offsetNs;
  }

  /** Takes the next reading, and gives the seconds by which ROS time has stepped back since the last. */
  update(clocks: Clocks): number {
    const { rosNs, steadyMs } = this.#last ?? clocks;
    const backNs = rosNs - clocks.rosNs;
    // Across a step of the wall clock, the steady one knows how long has really passed.
    const passedNs = this.#isSimulated ? 0 : Math.round((clocks.steadyMs - steadyMs) * 1e6);
    if (backNs > 0n) this.#offsetNs += backNs + BigInt(passedNs);
    this.#last = clocks;
    this.nowS = Number(clocks.rosNs + this.#offsetNs) / 1e9;
    return backNs > 0n ? Number(backNs) / 1e9 : 0;
  }
}
