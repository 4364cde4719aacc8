import type { Source } from "../engine/tree-spec.js";
import { type Diagnostic, diagnosticAt, type Severity } from "./diagnostic.js";

/** Somewhere in a file. Elements and nodes are places. */
export interface Place {
  readonly source: Source;
  readonly offset: number;
}

const MAX_OF_A_SEVERITY = 1000;

/** Unwinds a load that cannot go on. Its reason is already in the report. */
class LoadStopped extends Error {}

/** Collects the diagnostics of one load. */
export class Report {
  readonly #diagnostics: Diagnostic[] = [];
  readonly #counts = { error: 0, warning: 0 };
  readonly #warnings: boolean;

  constructor(options: { warnings: boolean }) {
    this.#warnings = options.warnings;
  }

  get hasErrors(): boolean {
    return this.#counts.error > 0;
  }

  /** Whether a warning would be kept, so that the work of finding one can be skipped when it would not. */
  get wantsWarnings(): boolean {
    return this.#warnings && this.#counts.warning <= MAX_OF_A_SEVERITY;
  }

  /** File by file, in the order of the text. */
  get diagnostics(): readonly Diagnostic[] {
    const files = [...new Set(this.#diagnostics.map(({ file }) => file))];
    return this.#diagnostics.toSorted(
      (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || a.line - b.line || a.column - b.column,
    );
  }

  add(severity: Severity, place: Place, code: string, message: string, fix?: string): void {
    if (severity === "warning" && !this.wantsWarnings) return;
    const overflows = ++this.#counts[severity] > MAX_OF_A_SEVERITY;
    const finding = overflows
      ? { severity, code: "too-many", message: `more than ${MAX_OF_A_SEVERITY} ${severity}s; the rest are not shown` }
      : { severity, code, message, fix };
    this.#diagnostics.push(diagnosticAt(place.source, place.offset, finding));
    if (overflows && severity === "error") throw new LoadStopped();
  }

  error(place: Place, code: string, message: string, fix?: string): void {
    this.add("error", place, code, message, fix);
  }

  warn(place: Place, code: string, message: string, fix?: string): void {
    this.add("warning", place, code, message, fix);
  }

  /** Reports an error after which anything else would be noise, and ends the enclosing `attempt`. */
  stop(place: Place, code: string, message: string, fix?: string): never {
    this.error(place, code, message, fix);
    throw new LoadStopped();
  }

  /** Returns what `work` returns, or undefined if it was stopped. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (error instanceof LoadStopped) return undefined;
      throw error;
    }
  }
}
