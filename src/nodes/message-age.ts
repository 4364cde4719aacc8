import type { FailureReason } from "../goals/failure-reason.js";
import { type Stamp, toSeconds } from "../ros/time.js";

/**
 * When data that has just come was measured or received, whichever is earlier, on `monotonicS`: a latched or delayed
 * message is old however recently it came, and a stamp from the future keeps nothing fresh. A zero stamp says nothing.
 */
export function measuredAt(
  stamp: Stamp | undefined,
  { nowS, monotonicS }: { nowS: number; monotonicS: number },
): number {
  const stampS = stamp === undefined ? 0 : toSeconds(stamp);
  return (stampS > 0 ? Math.min(stampS, nowS) : nowS) + (monotonicS - nowS);
}

const ONE_YEAR_S = 3e7;

export function tooOld(code: string, what: string, ageS: number, limitS: number): FailureReason {
  if (ageS === Infinity) return { code, message: `${what} is from before the clock jumped back.` };
  const hint = ageS > ONE_YEAR_S ? " Its stamp is on another clock: check use_sim_time." : "";
  return { code, message: `${what} is ${ageS.toFixed(1)} s old, and the limit is ${limitS} s.${hint}` };
}
