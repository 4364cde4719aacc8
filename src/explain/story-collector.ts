import type { GoalRecord, Halt, History, NodeFailure, NodeRecord, Note, RunRecord } from "../history/history.js";
import type { Standing } from "../render/standing.js";
import { RecentMap } from "../ros/recent-map.js";
import type { Failure } from "../runtime/events.js";
import { AccountWriter } from "./account-writer.js";
import { blackboardKeys, describeInputs } from "./describe-inputs.js";

/** Of each kind. A run can go on for days. */
const KEPT = 20;

/** The latest time that something happened, in seconds since the run began, and how often it did. */
interface Repeated {
  readonly atS: number;
  readonly count: number;
}

export interface ToldFailure extends Failure, Repeated {
  /** What its ports held, the blackboard key of each port that has one, and both in words. */
  readonly inputs: NodeFailure["inputs"];
  readonly keys: Readonly<Record<string, string>>;
  readonly read: string | undefined;
}

interface ToldRetry {
  readonly node: string;
  readonly attempt: number;
  readonly of: number;
  result: Standing;
}

export interface ToldGoal extends GoalRecord {
  /** Set if its state comes from a later process, which found it still running. */
  readonly afterRestart?: true;
}

/** The latest of each kind of thing that happened in a run, oldest first. */
export interface RunLists {
  readonly failures: ToldFailure[];
  readonly halts: (Halt & Repeated)[];
  readonly retries: ToldRetry[];
  /** Every goal that is still open, and the latest that closed. */
  readonly goals: ToldGoal[];
  readonly earlierGoals: number;
  readonly errors: ({ readonly message: string } & Repeated)[];
  readonly gaps: string[];
}

/** Keeps what the model notes of one run, from its request until its goals have ended. */
export class StoryCollector {
  readonly run: RunRecord;
  readonly account: AccountWriter;
  readonly gaps: string[] = [];
  readonly #history: History;
  readonly #failures = new RecentMap<string, ToldFailure>(KEPT);
  readonly #halts = new RecentMap<string, Halt & Repeated>(KEPT);
  readonly #errors = new RecentMap<string, RunLists["errors"][number]>(KEPT);
  readonly #retries = new Map<string, ToldRetry>();
  readonly #goals = new Map<string, ToldGoal>();
  #earlierGoals = 0;
  #hasEnded: boolean;

  constructor(history: History, run: RunRecord) {
    this.#history = history;
    this.run = run;
    this.account = new AccountWriter(history, run);
    this.#hasEnded = run.state === "refused";
  }

  get isComplete(): boolean {
    return this.#hasEnded && !this.hasOpenGoals;
  }

  get hasOpenGoals(): boolean {
    for (const { state } of this.#goals.values()) if (state !== "closed") return true;
    return false;
  }

  get lists(): RunLists {
    const { startS } = this.run;
    return {
      failures: [...this.#failures.values()],
      halts: [...this.#halts.values()],
      retries: [...this.#retries.values()],
      goals: Array.from(this.#goals.values(), (goal) => ({
        ...goal,
        startS: goal.startS - startS,
        atS: goal.atS - startS,
      })),
      earlierGoals: this.#earlierGoals,
      errors: [...this.#errors.values()],
      gaps: this.gaps,
    };
  }

  onStanding(node: NodeRecord, before: Standing): void {
    if (this.#hasEnded) return;
    this.account.onStanding(node, before);
    const retry = node.attempt && this.#retries.get(node.outline.path);
    if (retry) retry.result = node.standing;
  }

  onNote(note: Note): void {
    if (this.isComplete && this.#history.run !== this.run) return;
    const atS = note.atS - this.run.startS;
    if (note.kind === "goal") {
      const isNew = note.goal.state === "queued" || note.goal.node === "";
      if (!this.#goals.has(note.goal.id) && (this.#hasEnded || !isNew)) return;
      this.#noteGoal(note.goal);
    } else if (note.kind === "gap" && !this.isComplete) {
      this.gaps.push(note.gap.why);
    } else if (note.kind === "log" && this.#history.run === this.run) {
      if (note.level === "error") tally(this.#errors, note.message, { message: note.message, atS });
    } else if (this.#hasEnded) {
      return;
    }
    if (note.kind === "failure") this.#noteFailure(note.failure, note.isUpdate);
    if (note.kind === "halt") tally(this.#halts, JSON.stringify(note.halt), { ...note.halt, atS });
    if (note.kind === "attempt") {
      this.#retries.set(note.node, { node: note.node, attempt: note.attempt, of: note.of, result: "running" });
    }
    this.#hasEnded ||= note.kind === "ended";
    this.account.onNote(note);
  }

  /** Takes in what a snapshot has brought, of which there are no notes. */
  catchUp(): void {
    const { run, goals, nodes } = this.#history;
    for (const goal of goals.values()) {
      if (this.#goals.has(goal.id) || (run === this.run && goal.run === run.id)) this.#noteGoal(goal);
    }
    for (const { failure, attempt, standing, outline } of run === this.run ? nodes : []) {
      if (failure) this.#noteFailure(failure, true);
      if (attempt) this.#retries.set(outline.path, { node: outline.path, ...attempt, result: standing });
    }
  }

  hearAfterRestart({ id, state, outcome }: GoalRecord): void {
    const goal = this.#goals.get(id);
    if (goal) this.#noteGoal({ ...goal, state, outcome, afterRestart: true });
  }

  #noteFailure(failure: NodeFailure, isUpdate: boolean): void {
    const key = `${failure.uid} ${failure.code}`;
    const count = Math.max(1, (this.#failures.get(key)?.count ?? 0) + (isUpdate ? 0 : 1));
    this.#failures.set(key, { ...tellFailure(this.#history, failure, this.run), count });
  }

  #noteGoal(goal: ToldGoal): void {
    this.#goals.set(goal.id, goal);
    const closed = [...this.#goals.values()].filter(({ state }) => state === "closed");
    if (closed[0] === undefined || closed.length <= KEPT) return;
    this.#goals.delete(closed[0].id);
    this.#earlierGoals += 1;
  }
}

export function tellFailure({ nodes }: History, failure: NodeFailure, { startS }: RunRecord): ToldFailure {
  const { uid, node, code, message, inputs, atS, count } = failure;
  const record = nodes[uid - 1] as NodeRecord;
  const read = describeInputs(inputs, record);
  return { node, code, message, inputs, keys: blackboardKeys(record), read, atS: atS - startS, count };
}

function tally<Item>(items: Map<string, Item & { count: number }>, key: string, item: Item): void {
  items.set(key, { ...item, count: (items.get(key)?.count ?? 0) + 1 });
}
