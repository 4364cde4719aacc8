/**
 * The model of a node's runs, which every viewer presents. It is plain data of a bounded size, so it can be cloned.
 * Every time in it is ROS time in seconds, moved on by any step back that the clock has taken, so it never goes back.
 */
import type { NodeState } from "../engine/status.js";
import type { Standing } from "../render/standing.js";
import type {
  Failure,
  GoalSummary,
  LogLevel,
  NodeOutline,
  RunOutcome,
  RunState,
  RuntimeEvent,
} from "../runtime/events.js";

/** The latest reason that a node gave. */
export interface NodeFailure extends Failure {
  readonly uid: number;
  readonly isCondition: boolean;
  /** What its ports held, summarised. */
  readonly inputs: Readonly<Record<string, unknown>>;
  readonly atS: number;
  /** In this run. A condition that goes on failing with one code counts once. */
  readonly count: number;
}

export interface NodeRecord {
  readonly uid: number;
  readonly outline: NodeOutline;
  readonly parent: NodeRecord | undefined;
  readonly children: NodeRecord[];
  /** As the engine has it, and what it was before. */
  state: NodeState;
  previous: NodeState;
  standing: Standing;
  /** Its standing dates from an earlier pass: a node above it has started again since. */
  isFaded: boolean;
  /** In this run, as far as it was recorded. */
  tries: number;
  /** Of the latest try. The end is meaningless while it runs. */
  startS: number;
  endS: number;
  /** Of the latest try of a node that retries. `of` is -1 where there is no limit. */
  attempt: { readonly attempt: number; readonly of: number } | undefined;
  /** It lasts for the run, and is that of the latest try only while the node stands as failed. */
  failure: NodeFailure | undefined;
  /** The run's cause started here. */
  isCause: boolean;
  /** When its latest try ended, as `History.endedTries`. */
  endedAt: number;
  /** The `History.revision` at which any of this last changed. */
  revision: number;
}

export interface RunRecord {
  /** An id can be used twice. */
  readonly id: string;
  tree: string;
  treeFile: string;
  /** `not recorded` means that it ended in a gap, and `refused` that the navigator turned its goal down. */
  state: "waiting" | "running" | "paused" | RunOutcome | "refused" | "not recorded";
  /** Its first tick, or the request while it has had none. */
  startS: number;
  startDateMs: number;
  endS: number | undefined;
  /** The `History.revision` that shows its end, which time alone cannot pick if the next run began at once. */
  endRevision: number | undefined;
  /** Why it ended, or why it is paused. */
  cause: Failure | null;
  waitingFor: readonly string[];
  /** It was begun by an earlier process, and taken up from `state_file`. */
  isRestored: boolean;
}

export interface GoalRecord extends GoalSummary {
  /** The id of the run that sent it. Null for a leftover, and for one whose start was not recorded. */
  readonly run: string | null;
  readonly startS: number;
  /** Of its latest change. */
  readonly atS: number;
  /** Its leaf has sent a newer goal in its place. */
  readonly isReplaced: boolean;
}

export interface GapRecord {
  readonly why: string;
  readonly fromS: number;
  readonly toS: number;
}

export interface History {
  /** Rises with every event that changes anything but the time. */
  revision: number;
  timeS: number;
  /** The time of the first event. */
  firstS: number;
  /** ROS time, as it was at `timeS`. */
  stamp: number;
  /** The date at `timeS`, as `Date.now()`. */
  dateMs: number;
  /** The latest run's ticks, as of its latest event. */
  tick: number;
  /** A new object for each load, which voids every uid. */
  tree: { readonly file: string; readonly treeId: string; readonly root: NodeOutline } | undefined;
  /** In document order: `nodes[uid - 1]`. */
  nodes: NodeRecord[];
  /** The latest run, whether or not it has ended. A refused goal does not displace it. */
  run: RunRecord | undefined;
  /** Every goal that is open, and the latest that closed, oldest first. */
  readonly goals: Map<string, GoalRecord>;
  /** The latest values that went out on `~/blackboard`. */
  blackboard: (RuntimeEvent & { readonly kind: "blackboard" }) | undefined;
  /** Why the node has started no run, if it should have. */
  idleReason: Failure | null;
  /** Set while `timeS` is in a stretch that was not recorded. */
  gap: GapRecord | undefined;
  /** The recording has ended here, and the process had not. */
  isCutOff: boolean;
  exitCode: number | undefined;
  /** How many tries of any node have ended. */
  endedTries: number;
}

/** A leaf that was running, and who stopped it. */
export interface Halt {
  readonly node: string;
  /** The ancestor that decided it. Null if the whole run was stopped. */
  readonly by: string | null;
  /** A guard under that ancestor gave a new answer, as against a timeout or a branch that ran to its end. */
  readonly isGuard: boolean;
  /** What another child of that ancestor had just done. */
  readonly after: { readonly node: string; readonly status: NodeState } | null;
}

/** Something that happened, for a list or a timeline. A `run` is the model's own record, and changes as it goes on. */
export type NotePayload =
  | { readonly kind: "loaded"; readonly treeId: string; readonly file: string }
  /** A run that is new to the model: it was asked for, or was found under way or ended after a gap. */
  | { readonly kind: "run"; readonly run: RunRecord }
  | { readonly kind: "started" | "resumed" | "ended" | "refused"; readonly run: RunRecord }
  | { readonly kind: "paused"; readonly run: RunRecord; readonly reason: Failure }
  /** A newer goal of the navigator, of that `id`, has replaced the run's own. */
  | { readonly kind: "takenOver"; readonly id: string }
  /** `isUpdate` marks newer values of a failure that has been noted. */
  | { readonly kind: "failure"; readonly failure: NodeFailure; readonly isUpdate: boolean }
  | { readonly kind: "halt"; readonly halt: Halt }
  | { readonly kind: "attempt"; readonly node: string; readonly attempt: number; readonly of: number }
  | { readonly kind: "goal"; readonly goal: GoalRecord }
  | { readonly kind: "log"; readonly level: LogLevel; readonly message: string }
  | { readonly kind: "gap"; readonly gap: GapRecord };

export type Note = NotePayload & { readonly atS: number; readonly dateMs: number; readonly revision: number };

/** Hears what happens while an event is applied, so that a viewer can keep lists that the model does not. */
export interface HistoryListener {
  onNote?(note: Note): void;
  /** A node has begun a try that lasts, or has ended a try. `before` is how it stood. A guard does this on every tick. */
  onStanding?(node: NodeRecord, before: Standing): void;
}

export type HistoryState = RunState | "not recorded";

export function createHistory(): History {
  return {
    ...{ revision: 0, timeS: 0, firstS: 0, stamp: 0, dateMs: 0, tick: 0, endedTries: 0 },
    ...{ tree: undefined, nodes: [], run: undefined, goals: new Map(), blackboard: undefined, idleReason: null },
    ...{ gap: undefined, isCutOff: false, exitCode: undefined },
  };
}

export function note(history: History, listener: HistoryListener, payload: NotePayload): void {
  listener.onNote?.({ ...payload, atS: history.timeS, dateMs: history.dateMs, revision: history.revision });
}

export function isUnderWay(run: RunRecord | undefined): boolean {
  return run?.state === "waiting" || run?.state === "running" || run?.state === "paused";
}

/** As `state` in `~/status`, which holds `stopping` until each cancel is confirmed or reported. */
export function stateOf({ gap, run, goals }: History): HistoryState {
  if (gap) return "not recorded";
  if (run === undefined || run.state === "refused") return "idle";
  if (run.state === "running" || run.state === "waiting") return run.state;
  return [...goals.values()].some(({ state }) => state === "withdrawn" || state === "canceling")
    ? "stopping"
    : run.state;
}

/** As `reason` in `~/status`. */
export function causeOf({ gap, run, idleReason }: History): Failure | null {
  return gap ? null : (run?.cause ?? (run ? null : idleReason));
}

/** The latest failure of each node in this run, oldest first. A reload with another tree drops them. */
export function failuresOf({ nodes }: History): NodeFailure[] {
  return nodes.flatMap(({ failure }) => failure ?? []).sort((a, b) => a.atS - b.atS);
}

export function runningLeaves({ nodes }: History): NodeRecord[] {
  return nodes.filter(({ standing, children }) => standing === "running" && children.length === 0);
}
