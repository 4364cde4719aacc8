const TIME_OF_DAY = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
const DATE = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const LONGEST_LINE = 32;

/** "4.2 s", "12 min 4.2 s" or "3 h 12 min 4 s", which nobody takes for a time of day. */
export function formatSeconds(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  const [hours, minutes, rest] = [Math.floor(tenths / 36_000), Math.floor(tenths / 600) % 60, (tenths % 600) / 10];
  if (hours > 0) return `${hours} h ${minutes} min ${Math.floor(rest)} s`;
  return `${minutes > 0 ? `${minutes} min ` : ""}${rest.toFixed(1)} s`;
}

/** Whole seconds in little room: "45 s", "+12:04" or "+3:12:04". */
export function formatAxis(seconds: number): string {
  if (seconds < 60) return `${seconds} s`;
  const [hours, minutes, rest] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  const padded = (count: number): string => String(count).padStart(2, "0");
  return `+${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(rest)}`;
}

/** "14:03:22", in the browser's time zone. */
export function formatTimeOfDay(wallMs: number): string {
  return TIME_OF_DAY.format(wallMs);
}

/** "3 Mar 2026 14:03:22". */
export function formatDate(wallMs: number): string {
  return `${DATE.format(wallMs)} ${formatTimeOfDay(wallMs)}`;
}

/** JSON with whatever is short on one line, so that a pose takes a few lines and not twenty. */
export function formatJson(json: string): string {
  return layOut(JSON.parse(json), "");
}

function layOut(value: unknown, indent: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const isList = Array.isArray(value);
  const tagged = Object.entries(value).find(([key]) => key === "$number" || key === "$bigint");
  if (tagged) return String(tagged[1]);
  const inner = `${indent}  `;
  const fields = Object.entries(value).map(([key, field]) => `${isList ? "" : `${key}: `}${layOut(field, inner)}`);
  const [open, close] = isList ? "[]" : "{}";
  const line = `${open}${fields.join(", ")}${close}`;
  return line.length <= LONGEST_LINE ? line : `${open}\n${inner}${fields.join(`,\n${inner}`)}\n${indent}${close}`;
}
