import { interpolate, normalised, type Transform } from "./transform.js";

/** As tf2's default. */
export const HISTORY_S = 10;
/** Enough for 200 Hz. A faster frame has a shorter history. */
const MAX_SAMPLES = 2048;
/** A stamp, a position and a quaternion. */
const WIDTH = 8;

export interface SavedHistory {
  readonly samples: Float64Array<ArrayBuffer>;
  readonly last: number;
  readonly end: number;
}

/**
 * The recent transforms of one frame. A message costs eight numbers in a ring and no allocation, since nearly all of
 * them are never asked for: the order of the stamps is only worked out by `at`.
 */
export class TransformHistory {
  #samples = new Float64Array(WIDTH);
  /** Offsets into the ring: of the last sample to arrive, and past the part that is in use. */
  #last = -WIDTH;
  #end = 0;
  #newest: Transform | undefined;

  add(stampS: number, position: Transform["position"], rotation: Transform["orientation"]): void {
    // What a publisher sent before its clock stepped back would be taken for the future.
    if (this.#end > 0 && stampS < this.#stamp(this.#last) - HISTORY_S) [this.#last, this.#end] = [-WIDTH, 0];
    let at = this.#last + WIDTH;
    if (at === this.#samples.length) {
      if (at < MAX_SAMPLES * WIDTH && stampS - this.#stamp(0) < HISTORY_S) this.#grow();
      else at = 0;
    }
    const samples = this.#samples;
    samples[at] = stampS;
    samples[at + 1] = position.x;
    samples[at + 2] = position.y;
    samples[at + 3] = position.z;
    samples[at + 4] = rotation.x;
    samples[at + 5] = rotation.y;
    samples[at + 6] = rotation.z;
    samples[at + 7] = rotation.w;
    this.#last = at;
    this.#end = Math.max(this.#end, at + WIDTH);
    this.#newest = undefined;
  }

  save(): SavedHistory {
    return { samples: this.#samples, last: this.#last, end: this.#end };
  }

  restore({ samples, last, end }: SavedHistory): this {
    [this.#samples, this.#last, this.#end] = [samples, last, end];
    return this;
  }

  /** The last one to arrive. */
  get newest(): Transform {
    this.#newest ??= this.#read(this.#last);
    return this.#newest;
  }

  /**
   * The transform at a time, between its two neighbours. Undefined for a time that no sample has passed yet. Before
   * the first sample it is that one, with how much too late it is.
   */
  at(timeS: number): { readonly transform: Transform; readonly lateS: number } | undefined {
    let before: number | undefined;
    let after: number | undefined;
    for (let at = 0; at < this.#end; at += WIDTH) {
      const stampS = this.#stamp(at);
      if (stampS > timeS) after = after === undefined || stampS < this.#stamp(after) ? at : after;
      else before = before === undefined || stampS > this.#stamp(before) ? at : before;
    }
    if (after === undefined) return undefined;
    if (before === undefined) return { transform: this.#read(after), lateS: this.#stamp(after) - timeS };
    const share = (timeS - this.#stamp(before)) / (this.#stamp(after) - this.#stamp(before));
    return { transform: interpolate(this.#read(before), this.#read(after), share), lateS: 0 };
  }

  #grow(): void {
    const larger = new Float64Array(this.#samples.length * 2);
    larger.set(this.#samples);
    this.#samples = larger;
  }

  #stamp(at: number): number {
    return this.#samples[at] as number;
  }

  #read(at: number): Transform {
    const [, x = 0, y = 0, z = 0, qx = 0, qy = 0, qz = 0, w = 0] = this.#samples.subarray(at, at + WIDTH);
    return { position: { x, y, z }, orientation: normalised({ x: qx, y: qy, z: qz, w }) };
  }
}
