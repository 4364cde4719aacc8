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

  /** The revision of the model that shows a run's end. Of several with this id, it is the one that ended nearest to a time. */
  findEnd(id: string, nearS: number): number | undefined {
    const distance = ({ endS = 0 }: RunRecord): number => Math.abs(sinceStart(this.#history, endS) - nearS);
    const ended = [...this.#runs.keys()].filter((run) => run.id === id && run.endRevision !== undefined);
    return ended.sort((a, b) => distance(a) - distance(b))[0]?.endRevision;
  }
}
