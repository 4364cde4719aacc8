import { RecordingError } from "../record/recording-error.js";

const DAY_MS = 24 * 3600 * 1000;

/** Both clocks at one moment: ROS seconds, and the date as `Date.now()`. */
export interface ClockReading {
  readonly stamp: number;
  readonly dateMs: number;
}

/** A time as it was given, such as to the second, which covers all that would be shown as that time. */
export interface WantedTime {
  /** How many seconds after a reading it ends. That is negative once it has passed. */
  left(reading: ClockReading): number;
  readonly spanS: number;
}

/** Reads `--at`. A time of day is taken on the day that puts it nearest to `endMs`, looking back rather than ahead. */
export function parseTime(at: string, endMs: number): WantedTime {
  if (/^\d+(\.\d+)?$/.test(at)) return { left: ({ stamp }) => Number(at) - stamp, spanS: 0 };
  const isTimeOfDay = /^\d\d?:\d\d(:\d\d(\.\d+)?)?$/.test(at);
  const isDate = /^\d{4}-\d\d-\d\d[ T]\d\d?:\d\d/.test(at);
  let atMs = Date.parse(isTimeOfDay ? `${formatDate(endMs).slice(0, 10)} ${at}` : at);
  if (Number.isNaN(atMs) || !(isTimeOfDay || isDate)) {
    throw new RecordingError(
      `--at cannot be "${at}". Give ROS seconds, a time such as 14:05:30, or "2026-03-01 14:05"`,
    );
  }
  if (isTimeOfDay && atMs > endMs + DAY_MS / 24) atMs -= DAY_MS;
  const digits = /:\d\d\.(\d+)/.exec(at)?.[1]?.length ?? 0;
  const spanS = 10 ** -Math.min(digits, 3) - 1e-6;
  return { left: ({ dateMs }) => (atMs - dateMs) / 1000 + spanS, spanS };
}

/** In this computer's time zone, and in a form that `--at` accepts. */
export function formatDate(ms: number): string {
  return new Date(ms).toLocaleString("sv-SE");
}

export function formatTimeOfDay(ms: number): string {
  return formatDate(ms).slice(11);
}
