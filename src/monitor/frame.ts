// What the server sends and the page draws. Times are seconds of ROS time since the node started.
import type { fateOf } from "../history/goals.js";
import type { HistoryState, RunRecord } from "../history/history.js";
import type { Standing } from "../render/standing.js";
import type { Failure, GoalSummary, LogLevel, Moment, NodeOutline, Status } from "../runtime/events.js";

export const SPANS_KEPT = 2000;
export const LINES_KEPT = 200;
export const RUNS_KEPT = 10_000;
/** A live server sends a frame at least this often, so that silence means trouble. */
export const HEARTBEAT_MS = 1000;

export interface Time {
  readonly atS: number;
  /** On the node's computer, as `Date.now()`. */
  readonly wallMs: number;
}

export interface TreeView {
  readonly file: string;
  readonly treeId: string;
  readonly root: NodeOutline;
}

export interface NodeView {
  readonly uid: number;
  readonly standing: Standing;
  /** Its standing dates from an earlier pass. */
  readonly isFaded: boolean;
  /** The run's cause started here. */
  readonly isCause: boolean;
  /** In this run. */
  readonly tries: number;
  /** Of the latest try. The end is meaningless while it runs. */
  readonly startS: number;
  readonly endS: number;
  /** As in "attempt 2 of 3". */
  readonly attempt: string | undefined;
  /** The latest reason that it gave in this run. `inputs` holds JSON texts. */
  readonly failure: { code: string; message: string; atS: number; inputs: readonly [string, string][] } | undefined;
}

/** As `~/status`, but exact at any `publish_rate_hz`. */
export interface StatusView extends Omit<Status, "state"> {
  readonly state: HistoryState;
  readonly failures: readonly (Failure & Time & { readonly uid: number; readonly count: number })[];
}

/** Its time is that of its latest change. */
export interface GoalView extends GoalSummary, Time {
  readonly fate: ReturnType<typeof fateOf>;
  readonly troubleText: string | undefined;
  readonly run: string | null;
  /** Its node was one of a tree that has been replaced. */
  readonly isOld: boolean;
}

/** Its time is its start. */
export interface RunView extends Pick<RunRecord, "id" | "state" | "cause">, Time {
  readonly endS: number | undefined;
}

/** An id can be used twice, and a `number` cannot. */
export type ListedRun = RunView & { readonly number: number };

/** A pause, or a stretch that was not recorded. */
export interface Break {
  readonly kind: "paused" | "not recorded";
  readonly why: string;
  readonly startS: number;
  endS: number | undefined;
}

/** A finished try of a leaf, or `count` short ones in quick succession with the same result. */
export interface Span {
  readonly id: number;
  readonly uid: number;
  readonly standing: Standing;
  readonly startS: number;
  endS: number;
  count: number;
}

export interface Line extends Time {
  readonly id: number;
  readonly level: LogLevel;
  readonly message: string;
}

/** Something to jump to in a recording. `run` is set at the end of that run. */
export interface Mark extends Omit<Line, "id"> {
  readonly kind: "failed run" | "guard" | "error" | Break["kind"] | "warning" | "end of run";
  readonly run?: string;
}

export interface Value {
  readonly key: string;
  readonly json: string;
  /** Absent while the key holds its initial value. */
  readonly changedS?: number;
}

/** The simulated robot from above, in cells from the top left. */
export interface MapView {
  /** A character a cell: "#" is a wall, "b" a box, and a capital letter a landmark. */
  readonly rows: readonly string[];
  readonly robot: { readonly x: number; readonly y: number; readonly yawRad: number };
  readonly route: readonly (readonly [number, number])[];
  readonly trail: readonly (readonly [number, number])[];
}

/** The parts that are sent whole when they change. */
export interface Sections {
  tree: TreeView;
  status: StatusView;
  /** The latest run, unless a gap hides it. `isOld` means that its tree has been replaced since. */
  latestRun: (RunView & { readonly isOld: boolean }) | null;
  /** The latest goal that the navigator turned down, until another run is asked for. */
  refusal: RunView | null;
  breaks: readonly Break[];
  blackboard: readonly Value[];
  /** How many keys `~/blackboard` had no room for. */
  omittedKeys: number;
  goals: readonly GoalView[];
  map: MapView;
  exitCode: number;
  /** The recording ends here, and the process had not. */
  isCutOff: boolean;
}

/** Everything, or what has changed since the frame before. A tree voids the nodes and spans sent earlier. */
export interface Frame extends Partial<Sections>, Moment {
  readonly isWhole: boolean;
  readonly timeS: number;
  readonly wallMs: number;
  readonly nodes: readonly NodeView[];
  readonly spans: readonly Span[];
  readonly lines: readonly Line[];
}

export interface LiveFrame extends Frame {
  /** On the server's steady clock, so that a page can tell when it has fallen behind. */
  readonly sentMs: number;
  /** Those that have changed. */
  readonly runs: readonly ListedRun[];
}

export interface RecordingOverview {
  readonly durationS: number;
  readonly isCutOff: boolean;
  /** In order of time. */
  readonly marks: readonly Mark[];
  readonly breaks: readonly Break[];
  readonly runs: readonly ListedRun[];
}

/** Where a page gets its frames. */
export type Source = { readonly kind: "live" } | ({ readonly kind: "recording" } & RecordingOverview);
