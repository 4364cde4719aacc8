import type { Source } from "../engine/tree-spec.js";

export type Severity = "error" | "warning";

/** A mistake in a file that a user wrote. Lines and columns count from 1. */
export interface Diagnostic {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly severity: Severity;
  readonly code: string;
  readonly message: string;
  /** What to do about it. May span lines. */
  readonly fix?: string | undefined;
  /** The source line, cut down if it is long, and the index in it that the caret points at. */
  readonly excerpt?: { readonly text: string; readonly caret: number } | undefined;
}

/** A diagnostic that has no place yet. */
export type Finding = Pick<Diagnostic, "severity" | "code" | "message" | "fix">;

const EXCERPT_BEFORE = 100;
const EXCERPT_AFTER = 120;
const QUOTE_LENGTH = 80;

const lineStartsOf = new WeakMap<Source, Uint32Array>();

/** Places a finding at an offset into any text file. Lines are only counted for files that have a finding. */
export function diagnosticAt(source: Source, offset: number, finding: Finding): Diagnostic {
  const { line, lineStart } = locate(source, offset);
  const from = Math.max(lineStart, offset - EXCERPT_BEFORE);
  const ahead = source.text.slice(offset, offset + EXCERPT_AFTER + 1);
  const lineEnd = ahead.search(/[\r\n]/);
  const before = (from > lineStart ? "..." : "") + source.text.slice(from, offset);
  const cut = ahead.length > EXCERPT_AFTER ? `${ahead.slice(0, EXCERPT_AFTER)}...` : ahead;
  const text = before + (lineEnd >= 0 ? ahead.slice(0, lineEnd) : cut);
  const column = offset - lineStart + 1;
  return { file: source.file, line, column, ...finding, excerpt: { text, caret: before.length } };
}

/** The line that an offset is on, and the offset at which that line starts. */
export function locate(source: Source, offset: number): { line: number; lineStart: number } {
  const starts = lineStartsOf.get(source) ?? findLineStarts(source.text);
  lineStartsOf.set(source, starts);
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return { line: low + 1, lineStart: starts[low] ?? 0 };
}

function findLineStarts(text: string): Uint32Array {
  const starts = new Uint32Array(text.length + 1);
  let count = 1;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code === 10 || (code === 13 && text.charCodeAt(index + 1) !== 10)) starts[count++] = index + 1;
  }
  return starts.slice(0, count);
}

/** Compiler style: the place and the message, the source line with a caret, then the fix. No final newline. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const { file, line, column, severity, message, code, excerpt, fix } = diagnostic;
  const lines = [`${file}:${line}:${column}: ${severity}: ${message} [${code}]`];
  if (excerpt !== undefined && excerpt.text.trim() !== "") {
    const gutter = String(line).padStart(4);
    lines.push(`${gutter} | ${excerpt.text}`, `${" ".repeat(gutter.length)} | ${" ".repeat(excerpt.caret)}^`);
  }
  if (fix !== undefined) lines.push(...fix.split("\n").map((text, index) => (index ? "       " : "  fix: ") + text));
  return lines.map(printable).join("\n");
}

/** Makes a user's text safe for one line of a terminal, keeping its length: no escapes, line breaks or reordering. */
export function printable(text: string): string {
  return text.replace(/[\t\r\n]/g, " ").replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069\ufffe\uffff]|\p{Cs}/gu, "\ufffd");
}

/** A user's text in quotes for a message, cut down if it is long. */
export function quoted(text: string): string {
  return `"${text.length > QUOTE_LENGTH ? `${text.slice(0, QUOTE_LENGTH)}...` : text}"`;
}
