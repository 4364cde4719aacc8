/** `builtin_interfaces/Time` and `Duration`. */
export interface Stamp {
  readonly sec: number;
  readonly nanosec: number;
}

export function toStamp(seconds: number): Stamp {
  const sec = Math.floor(seconds);
  return { sec, nanosec: Math.min(Math.round((seconds - sec) * 1e9), 999_999_999) };
}

export function toSeconds(stamp: Stamp): number {
  return stamp.sec + stamp.nanosec / 1e9;
}
