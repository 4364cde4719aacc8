import type { History } from "./history.js";

/** No simulator's clock gets this far, so a later ROS time is the system's. */
const SYSTEM_TIME_FROM_S = 1e9;

/** The date of the next event. ROS time gives it where it is the system's, which may be set after the node starts. */
export function dateOf(history: History, stamp: number, wallMs: number | undefined): number {
  if (stamp > SYSTEM_TIME_FROM_S) return stamp * 1000;
  return wallMs ?? history.dateMs + Math.max(0, stamp - history.stamp) * 1000;
}

export function followClock(history: History, stamp: number, wallMs: number | undefined): void {
  const aheadS = stamp - history.stamp;
  history.dateMs = dateOf(history, stamp, wallMs);
  // Simulated time is 0 until it is first heard.
  if (history.stamp === 0 && history.timeS === 0 && !history.gap) history.firstS = stamp;
  if (aheadS > 0) history.timeS = history.timeS === history.stamp ? stamp : history.timeS + aheadS;
  history.stamp = stamp;
}

/** Moves on to a moment between two events. */
export function advanceTo(history: History, timeS: number): void {
  if (timeS > history.timeS) followClock(history, history.stamp + (timeS - history.timeS), undefined);
}

/** The date of a time in the model, taking ROS time to run at the clock's pace. */
export function dateAt({ dateMs, timeS }: History, atS: number): number {
  return dateMs + (atS - timeS) * 1000;
}
