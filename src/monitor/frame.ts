// What the server sends and the page draws. Times are seconds of ROS time since the node started.
import type { Standing } from "../render/standing.js";
import type { GoalSummary, LogLevel, Moment, NodeOutline, Status } from "../runtime/events.js";

export const SPANS_KEPT = 2000;
export const LINES_KEPT = 200;
/** A live server sends a frame at least this often, so that silence means trouble. */
export const HEARTBEAT_MS = 1000;

export interface TreeView {
  readonly file: string;
  readonly treeId: string;
  readonly root: NodeOutline;
}

export interface NodeView {
  readonly uid: number;
  standing: Standing;
  /** In this run. */
  tries: number;
  /** Of the latest try. The end is meaningless while it runs. */
  startS: number;
  endS: number;
  /** As in "attempt 2 of 3". */
  attempt?: string | undefined;
  /** The latest reason that it gave in this run. `inputs` holds JSON texts. */
  failure?: { code: string; message: string; atS: number; inputs: readonly [string, string][] } | undefined;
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

export interface Line {
  readonly atS: number;
  readonly level: LogLevel;
  readonly message: string;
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
  status: Status;
  blackboard: readonly Value[];
  /** How many keys `~/blackboard` had no room for. */
  omittedKeys: number;
  goals: readonly GoalSummary[];
  map: MapView;
  exitCode: number;
}

/** Everything, or what has changed since the frame before. A tree voids the nodes and spans sent earlier. */
export interface Frame extends Partial<Sections>, Moment {
  readonly isWhole: boolean;
  readonly timeS: number;
  readonly nodes: readonly NodeView[];
  readonly spans: readonly Span[];
  readonly lines: readonly Line[];
}

export interface LiveFrame extends Frame {
  /** On the server's steady clock, so that a page can tell when it has fallen behind. */
  readonly sentMs: number;
}

/** Where a page gets its frames. `marks` are the failures and the ends of runs. */
export type Source =
  | { readonly kind: "live" }
  | { readonly kind: "recording"; readonly durationS: number; readonly marks: readonly Line[] };
