import { show } from "./match.js";
import type { BrokenRule } from "./rules.js";
import type { Traffic, Witness } from "./witness.js";

const LINES_TOLD = 18;
const VALUE_LENGTH = 70;

interface Line {
  readonly atMs: number;
  readonly text: string;
  /** Marks a line that is never left out. */
  readonly mark?: string;
}

/** A time on the graph's clock, counted from the run's first tick. */
export function showTime(atMs: number, { startMs }: Witness): string {
  return startMs === undefined ? "before" : `${(Math.max(0, atMs - startMs) / 1000).toFixed(2)} s`;
}

/** As `expect.order` spells it. */
export function showTraffic({ kind, name }: Traffic): string {
  return `${kind} ${name.slice(1)}`;
}

export function describeBroken(broken: BrokenRule, witness: Witness): string {
  const { rule, mistake, atMs } = broken;
  if (mistake) return `this rule cannot be worked out at ${showTime(atMs, witness)}: ${mistake}`;
  return `never ${rule.name}: broken at ${showTime(atMs, witness)}. ${explainBroken(broken)}`;
}

/** What the rule saw. */
export function explainBroken({ rule, values }: BrokenRule): string {
  const seen = Array.from(values, ([asked, value]) => `${asked} is ${show(value, 2 * VALUE_LENGTH)}`).join(", ");
  return `${rule.forS > 0 ? `For ${rule.forS} s, ` : ""}${seen || `${rule.when} holds`}.`;
}

/** A short timed account of a run up to `ending`. `marked` are the lines that matter most, such as its faults. */
export function tellRun(witness: Witness, marked: readonly Line[], ending: Line): string[] {
  const failures = witness.failures.map(({ atMs, name, code, message }) => ({
    atMs,
    text: `${name} fails: ${code}: ${message}`,
  }));
  const all = [
    ...marked,
    ...failures,
    ...witness.traffic.map((each) => ({ atMs: each.atMs, text: tellTraffic(each) })),
  ];
  const lines: Line[] = [];
  let repeats = 1;
  for (const line of all.filter(({ atMs }) => atMs <= ending.atMs).sort((a, b) => a.atMs - b.atMs)) {
    // A guard's calls differ in their contents, which nobody needs to read.
    const [last, subject] = [lines.at(-1), line.text.replace(/ [[{].*/s, "")];
    const isRepeat = /^(call|publish) /.test(subject) && last?.text.startsWith(`${subject} `) === true;
    repeats = isRepeat ? repeats + 1 : 1;
    if (last && isRepeat)
      lines[lines.length - 1] = { ...last, text: `${subject} ${repeats} times, until ${showTime(line.atMs, witness)}` };
    else lines.push(line);
  }
  lines.push(ending);

  const firstFault = lines.findIndex(({ mark }) => mark);
  const isTold = (line: Line | undefined, index: number): boolean =>
    line?.mark !== undefined || index >= lines.length - LINES_TOLD || Math.abs(index - firstFault) <= 2;
  return lines.flatMap((line, index) => {
    if (isTold(line, index)) return `${line.mark ?? " "} ${showTime(line.atMs, witness).padStart(8)}  ${line.text}`;
    return index === 0 || isTold(lines[index - 1], index - 1) ? "       ..." : [];
  });
}

function tellTraffic(traffic: Traffic): string {
  const { kind, name, message, outcome } = traffic;
  if (kind === "end") return `${name.slice(1)} ${outcome === "rejected" ? "rejects its goal" : `ends: ${outcome}`}`;
  return `${showTraffic(traffic)}${message ? ` ${show(essenceOf(message), VALUE_LENGTH)}` : ""}`;
}

/** A message without its headers, orientations and empty texts, so that what differs fits on a line. */
function essenceOf(value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value) || ArrayBuffer.isView(value)) return value;
  const fields = Object.entries(value).filter(
    ([key, field]) => key !== "header" && key !== "orientation" && field !== "",
  );
  return Object.fromEntries(fields.map(([key, field]) => [key, essenceOf(field)]));
}
