import { type History, isUnderWay, type Note, type RunRecord } from "../history/history.js";
import { RecentMap } from "../ros/recent-map.js";
import { type ListedRun, RUNS_KEPT } from "./frame.js";
import { presentRun, sinceStart } from "./present.js";
import type { Dated } from "./view-state.js";

/** The runs that a model has noted. The model itself keeps only the latest. */
export class RunList {
  readonly #history: History;
  readonly #runs = new RecentMap<RunRecord, Dated<{ number: number }>>(RUNS_KEPT);
  #count = 0;

  constructor(history: History) {
    this.#history = history;
  }

  readonly onNote = (note: Note): void => {
    if (!("run" in note)) return;
    this.#runs.set(note.run, { number: this.#runs.get(note.run)?.number ?? ++this.#count, revision: note.revision });
  };

  /** Those that may have changed since a revision of the model. */
  since(sinceRevision: number): ListedRun[] {
    const runs: ListedRun[] = [];
    for (const [run, { number, revision }] of this.#runs) {
      if (revision > sinceRevision || isUnderWay(run)) runs.push({ ...presentRun(this.#history, run), number });
    }
    return runs.sort((a, b) => a.number - b.number);
  }

  /** Of the runs with this id, the end that is nearest to a time. */
  findEnd(id: string, nearS: number): Dated<{ atS: number }> | undefined {
    const ends = [...this.#runs.keys()].flatMap(({ id: other, endS, endRevision: revision }) =>
      other === id && endS !== undefined && revision !== undefined
        ? { atS: sinceStart(this.#history, endS), revision }
        : [],
    );
    return ends.sort((a, b) => Math.abs(a.atS - nearS) - Math.abs(b.atS - nearS))[0];
  }
}
