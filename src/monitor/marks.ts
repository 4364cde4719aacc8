import type { Note } from "../history/history.js";
import { describeHalt } from "../history/wording.js";
import type { Break, Mark } from "./frame.js";
import { sinceStart } from "./present.js";
import type { ViewEvent } from "./view-event.js";
import type { ViewState } from "./view-state.js";

/** Of each kind, so that no flood of warnings can push out a failed run. */
const MARKS_KEPT = 500;

/** Collects what the slider of a recording marks. */
export class Marks {
  readonly breaks: Break[] = [];
  readonly #view: ViewState;
  readonly #byKind = new Map<Mark["kind"], Mark[]>();

  constructor(view: ViewState) {
    this.#view = view;
  }

  get all(): Mark[] {
    return [...this.#byKind.values()].flat().sort((a, b) => a.atS - b.atS);
  }

  /** Call it once the view has taken the event, with what the model noted of it. */
  add({ line }: ViewEvent, notes: readonly Note[]): void {
    const started = this.#view.breaks.at(-1);
    if (started && started !== this.breaks.at(-1)) {
      this.breaks.push(started);
      this.#push({ kind: started.kind, level: "warn", message: line?.message ?? started.why });
      return;
    }
    for (const note of notes) {
      if (note.kind === "halt" && note.halt.isGuard) {
        this.#push({ kind: "guard", level: "warn", message: describeHalt(note.halt) });
      } else if ((note.kind === "ended" || note.kind === "refused") && note.run.endS !== undefined) {
        const { id, state } = note.run;
        const kind = state === "succeeded" || state === "stopped" ? "end of run" : "failed run";
        this.#push({ kind, run: id, level: "info", message: `Run ${id} ${state}`, ...line });
        return;
      }
    }
    if (line && line.level !== "info") this.#push({ kind: line.level === "error" ? "error" : "warning", ...line });
  }

  #push(mark: Omit<Mark, "atS" | "wallMs">): void {
    const { history } = this.#view;
    const marks = this.#byKind.get(mark.kind) ?? [];
    this.#byKind.set(mark.kind, marks);
    marks.push({ ...mark, atS: sinceStart(history, history.timeS), wallMs: history.dateMs });
    if (marks.length > MARKS_KEPT) marks.shift();
  }
}
