import { dateAt } from "../history/clock.js";
import { fateOf } from "../history/goals.js";
import type { GoalRecord, History, NodeFailure, NodeRecord, Note, RunRecord } from "../history/history.js";
import { describeFate, describeGoalTrouble, describeHalt, labelsOf, RUN_STATES } from "../history/wording.js";
import type { Standing } from "../render/standing.js";
import { describeAttempt, describeFailure } from "../runtime/events.js";
import { Account, type Entry, type Line } from "./account.js";
import { describeInputs } from "./describe-inputs.js";

/** How much is told of what followed the moment that was asked for. */
const LINES_AFTER_MARK = 12;

type Words = Pick<Line, "text"> & Partial<Pick<Line, "key" | "isTrouble">> & { details?: (string | undefined)[] };

/** Puts what happens in a run into the lines of its account. */
export class AccountWriter {
  readonly #account = new Account();
  readonly #history: History;
  readonly #run: RunRecord;
  /** A failure is noted before the changes of its tick, and told in its place among them. */
  readonly #failures = new Map<number, NodeFailure>();
  /** The start of a leaf, which is not told if the next thing after that instant is its end. */
  #start: { readonly uid: number; readonly line: Line } | undefined;
  #mark: Entry | undefined;
  #isFull = false;
  #hasBegun: boolean;
  readonly #label: (path: string) => string;

  constructor(history: History, run: RunRecord) {
    this.#history = history;
    this.#run = run;
    this.#hasBegun = run.startS < history.timeS;
    this.#label = labelsOf(history);
  }

  finish(): { entries: readonly Entry[]; goesOn: boolean } {
    this.#flushStart();
    return { entries: this.#account.entries, goesOn: this.#isFull };
  }

  /** Marks the present moment. The account then ends soon after. */
  mark(text: string): void {
    this.#add({ text, isTrouble: true });
    this.#mark = this.#account.entries.at(-1);
  }

  onStanding(node: NodeRecord, before: Standing): void {
    const { uid, standing, children, outline } = node;
    const failure = standing === "failed" ? this.#failures.get(uid) : undefined;
    const hasRun = children.length === 0 && before === "running";
    if (standing === "running" && children.length === 0) {
      this.#flushStart();
      this.#start = { uid, line: this.#line({ text: `${this.#label(outline.path)} started` }) };
    }
    if (failure === undefined && !(hasRun && standing === "succeeded")) return;
    if (this.#start?.uid === uid) this.#start = undefined;
    const after = hasRun ? ` after ${(node.endS - node.startS).toFixed(1)} s` : "";
    const key = `${outline.path} ${failure?.code ?? standing}`;
    this.#failures.delete(uid);
    if (failure === undefined) {
      this.#add({ key, text: `${this.#label(outline.path)} succeeded${after}` });
    } else {
      const text = `${this.#label(outline.path)} failed${after}: ${failure.code}`;
      this.#add({
        key,
        text,
        details: [failure.message, describeInputs(failure.inputs, node)],
        isTrouble: !failure.isCondition,
      });
    }
  }

  onNote(note: Note): void {
    if (note.kind === "failure" && !note.isUpdate) this.#failures.set(note.failure.uid, note.failure);
    this.#hasBegun ||= note.kind === "started" || note.kind === "ended";
    const words = wordsFor(note, this.#label);
    // A run that ended in a gap is noted only once the gap is over.
    if (words) this.#add(words, note.kind === "ended" ? note.run.endS : undefined);
  }

  #add(words: Words, atS?: number): void {
    const line = this.#line(words, atS);
    if (line.atS !== this.#start?.line.atS || line.isTrouble) this.#flushStart();
    this.#push(line);
  }

  #flushStart(): void {
    if (this.#start) this.#push(this.#start.line);
    this.#start = undefined;
  }

  #push(line: Line): void {
    const { entries } = this.#account;
    this.#isFull ||= this.#mark !== undefined && entries.length - entries.lastIndexOf(this.#mark) > LINES_AFTER_MARK;
    if (!this.#isFull) this.#account.add(line);
  }

  /** What comes before the first tick is at 0, since the run's own start is not known until then. */
  #line(words: Words, timeS = this.#history.timeS): Line {
    const dateMs = dateAt(this.#history, timeS);
    const details = words.details?.flatMap((detail) => detail || []) ?? [];
    return {
      key: words.text,
      isTrouble: false,
      ...words,
      details,
      atS: this.#hasBegun ? timeS - this.#run.startS : 0,
      dateMs,
    };
  }
}

function wordsFor(note: Note, label: (path: string) => string): Words | undefined {
  switch (note.kind) {
    case "started":
      return { text: note.run.isRestored ? "The run was taken up from state_file" : "The run started" };
    case "paused":
      return { key: "paused", text: `The run was paused: ${describeFailure(note.reason)}`, isTrouble: true };
    case "resumed":
      return { text: "The run was resumed", isTrouble: true };
    case "ended":
      return { text: `The run ${RUN_STATES[note.run.state]}`, isTrouble: true };
    case "refused":
      return { key: "refused", text: `Another goal was refused: ${note.run.cause?.message}`, isTrouble: true };
    case "takenOver":
      return { key: "takenOver", text: `The newer goal ${note.id} took the run over` };
    case "halt":
      return { text: describeHalt(note.halt, label), isTrouble: note.halt.isGuard };
    case "attempt":
      return note.attempt > 1 ? { key: note.node, text: `${label(note.node)}: ${describeAttempt(note)}` } : undefined;
    case "goal":
      return wordsForGoal({ ...note.goal, node: label(note.goal.node) });
    case "log": {
      const text = note.message.split("\n")[0] ?? "";
      return { key: text.replace(/\b[\da-f]*\d[\da-f]*\b/g, ""), text, isTrouble: note.level !== "info" };
    }
    case "gap": {
      const { why, fromS, toS } = note.gap;
      return { key: `gap ${fromS}`, text: `Not recorded for ${(toS - fromS).toFixed(1)} s: ${why}`, isTrouble: true };
    }
    default:
      return undefined;
  }
}

/** A goal that ends with its leaf is told by that leaf's line. */
function wordsForGoal(goal: GoalRecord): Words | undefined {
  const fate = fateOf(goal);
  const isTrouble = fate === "unconfirmed" || (goal.state === "closed" && goal.trouble !== undefined);
  if (!isTrouble && fate !== "replaced" && fate !== "canceled" && fate !== "unknown") return undefined;
  return { text: `${nameGoal(goal)} ${describeFate(goal)}`, details: [describeGoalTrouble(goal)], isTrouble };
}

export function nameGoal({ node, server }: GoalRecord): string {
  return `${node ? `The goal of ${node}` : "A leftover goal"} on ${server}`;
}
