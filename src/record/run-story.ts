import { RecentMap } from "../ros/recent-map.js";
import type { Failure, GoalSummary, RunOutcome, StatusChange } from "../runtime/events.js";
import type { RecordedEvent } from "./decode-message.js";
import type { Recording } from "./find-recordings.js";
import { findHalts, type Halt } from "./halts.js";
import { type RecordingEntry, readRecording } from "./read-recording.js";
import { REPLAY_ONLY } from "./recorded-events.js";
import { dateMs, type RunListing, runCounter } from "./runs.js";
import { type IndexedNode, indexTree } from "./tree-index.js";

/** Of each kind. A run can go on for days. */
const KEPT = 20;

/** The latest time that something happened, in seconds since the run began, and how often it did. */
interface Repeated {
  readonly atS: number;
  readonly count: number;
}

export interface ToldFailure extends Failure, Repeated {
  /** What its ports held, and the blackboard key of each port that has one. */
  readonly inputs: Readonly<Record<string, unknown>>;
  readonly keys: Readonly<Record<string, string>>;
}

interface ToldRetry {
  readonly node: string;
  readonly attempt: number;
  readonly of: number;
  result: "running" | "succeeded" | "failed" | "halted";
}

export interface ToldGoal extends GoalSummary {
  /** Set if its state comes from a later process, which found it still running. */
  readonly afterRestart?: true;
}

/** What happened in one run. Each list holds its latest entries, oldest first. */
export interface RunStory {
  run: string;
  tree: string;
  treeFile: string;
  recording: string;
  started: string;
  stamp: number;
  seconds: number;
  /** `unfinished` if the recording ends first. */
  outcome: RunOutcome | "unfinished";
  reason: Failure | null;
  /** Of an unfinished run: the leaves that were running at the end. */
  running: string[];
  /** Of a run that never got to tick. */
  waitingFor: readonly string[];
  failures: ToldFailure[];
  halts: (Halt & Repeated)[];
  retries: ToldRetry[];
  /** Every goal that is still open, and the latest that closed. */
  goals: ToldGoal[];
  earlierGoals: number;
  errors: ({ readonly message: string } & Repeated)[];
  gaps: string[];
}

/** `later` holds the recordings that follow the run's own, where a restarted node may have ended its goals. */
export async function readStory(listing: RunListing, later: readonly Recording[]): Promise<RunStory> {
  const teller = new Teller(listing);
  const count = runCounter();
  for await (const entry of readRecording(listing.recording, [...REPLAY_ONLY, "blackboard"])) {
    if (entry.kind === "gap") teller.hearGap(entry.why);
    if (entry.kind === "partEnd") teller.hearTime(entry.stamp);
    if (!("tick" in entry)) continue;
    const number = count(entry);
    if (number > listing.number && !teller.hasOpenGoals) break;
    teller.hear(entry, number - listing.number);
  }
  for (const recording of later) {
    if (!teller.hasOpenGoals) break;
    for await (const entry of readRecording(recording, [...REPLAY_ONLY, "blackboard", "changes", "status"])) {
      if (entry.kind === "goal") teller.hearAfterRestart(entry.goal);
      if (!teller.hasOpenGoals) break;
    }
  }
  return teller.story;
}

class Teller {
  readonly #story: RunStory;
  readonly #running = new Set<IndexedNode>();
  readonly #failures = new RecentMap<string, ToldFailure>(KEPT);
  readonly #halts = new RecentMap<string, Halt & Repeated>(KEPT);
  readonly #errors = new RecentMap<string, RunStory["errors"][number]>(KEPT);
  readonly #retries = new Map<number, ToldRetry>();
  readonly #goals = new Map<string, ToldGoal>();
  #nodes = new Map<number, IndexedNode>();
  #offset = -1;

  constructor({ id, recording, startStamp, startMs }: RunListing) {
    this.#story = {
      ...{ run: id, tree: "", treeFile: "", recording: recording[0].file, started: new Date(startMs).toISOString() },
      ...{ stamp: startStamp, seconds: 0, outcome: "unfinished", reason: null, running: [], waitingFor: [] },
      ...{ failures: [], halts: [], retries: [], goals: [], earlierGoals: 0, errors: [], gaps: [] },
    };
  }

  get hasOpenGoals(): boolean {
    return [...this.#goals.values()].some(({ state }) => state !== "closed");
  }

  get story(): RunStory {
    return {
      ...this.#story,
      running: [...this.#running].map(({ path }) => path),
      failures: [...this.#failures.values()],
      halts: [...this.#halts.values()],
      retries: [...this.#retries.values()],
      goals: [...this.#goals.values()],
      errors: [...this.#errors.values()],
    };
  }

  /** `offset` is negative for an event before the run, and positive for one in a later run. */
  hear(event: RecordingEntry & RecordedEvent, offset: number): void {
    const story = this.#story;
    const isLive = offset === 0 && story.outcome === "unfinished";
    if (event.kind === "tree" && (offset < 0 || isLive)) {
      Object.assign(story, { tree: event.treeId, treeFile: event.file });
      this.#nodes = indexTree(event.root);
    }
    // A gap that an earlier run's own events follow is that run's.
    if (offset < 0 && !event.recap) story.gaps = [];
    const goals = event.kind === "goal" ? [event.goal] : event.kind === "goals" && event.recap ? event.goals : [];
    for (const goal of goals) {
      const isOwn = isLive && (event.kind === "goal" ? goal.state === "queued" || !goal.node : goal.state !== "closed");
      if (isOwn || this.#goals.has(goal.id)) this.#noteGoal(goal);
    }
    this.#offset = offset;
    if (offset !== 0) return;
    if (event.kind === "runStarted") {
      Object.assign(story, { stamp: event.stamp, seconds: 0, waitingFor: [] });
      if (!event.recap) story.started = new Date(dateMs(event)).toISOString();
    }
    this.hearTime(event.stamp);
    this.#hearOfRun(event, isLive ? story.seconds : event.stamp - story.stamp);
  }

  hearTime(stamp: number): void {
    const story = this.#story;
    if (this.#offset !== 0 || story.outcome !== "unfinished") return;
    // Simulated time may have jumped back, which ends a run.
    story.seconds = Math.max(story.seconds, stamp - story.stamp);
  }

  hearGap(why: string): void {
    if (this.#offset <= 0) this.#story.gaps.push(why);
    this.#running.clear();
  }

  hearAfterRestart({ id, state, outcome }: GoalSummary): void {
    const goal = this.#goals.get(id);
    if (goal) this.#noteGoal({ ...goal, state, outcome, afterRestart: true });
  }

  #hearOfRun(event: RecordedEvent, atS: number): void {
    switch (event.kind) {
      case "runEnded":
        Object.assign(this.#story, { outcome: event.outcome, reason: event.reason });
        this.#running.clear();
        break;
      case "status":
        if (event.status.state === "waiting") this.#story.waitingFor = event.status.waiting_for;
        break;
      case "failure": {
        const { uid, node, code, message, inputs = {} } = event;
        const keys = blackboardKeys(this.#nodes.get(uid));
        tally(this.#failures, `${uid} ${code}`, { node, code, message, inputs, keys, atS });
        break;
      }
      case "attempt":
        this.#retries.set(event.uid, { node: event.node, attempt: event.attempt, of: event.of, result: "running" });
        break;
      case "changes":
        for (const change of event.changes) this.#noteChange(change);
        for (const halt of findHalts(event.changes, this.#nodes)) {
          tally(this.#halts, JSON.stringify(halt), { ...halt, atS });
        }
        break;
      case "log":
        if (event.level === "error") tally(this.#errors, event.message, { message: event.message, atS });
        break;
    }
  }

  #noteChange({ uid, status }: StatusChange): void {
    const node = this.#nodes.get(uid);
    if (node?.children.length === 0) this.#running[status === "RUNNING" ? "add" : "delete"](node);
    const retry = this.#retries.get(uid);
    if (retry?.result !== "running") return;
    retry.result = ({ RUNNING: "running", SUCCESS: "succeeded", FAILURE: "failed", IDLE: "halted" } as const)[status];
  }

  #noteGoal(goal: ToldGoal): void {
    this.#goals.set(goal.id, goal);
    const closed = [...this.#goals.values()].filter(({ state }) => state === "closed");
    if (closed[0] === undefined || closed.length <= KEPT) return;
    this.#goals.delete(closed[0].id);
    this.#story.earlierGoals += 1;
  }
}

function tally<Item>(items: Map<string, Item & { count: number }>, key: string, item: Item): void {
  items.set(key, { ...item, count: (items.get(key)?.count ?? 0) + 1 });
}

function blackboardKeys(node: IndexedNode | undefined): Record<string, string> {
  const keys = Object.entries(node?.ports ?? {}).flatMap(([port, text]) => {
    const key = /^\s*\{([^{}]+)\}\s*$/.exec(text)?.[1];
    return key === undefined ? [] : [[port, key === "=" ? port : key]];
  });
  return Object.fromEntries(keys);
}
