import type { RosEvent } from "../ros/transport.js";
import type { DrainUntil } from "./drain.js";
import type { DuplicateNodeGuard } from "./duplicate-node-guard.js";
import type { Emit, LogLevel, Moment, RuntimeEvent } from "./events.js";
import type { LoadedTrees } from "./loaded-trees.js";
import type { Pacer } from "./pacer.js";
import type { Parameters } from "./parameters.js";
import type { RosLink } from "./ros-link.js";
import type { RunControl } from "./run-control.js";
import type { CheckedTree } from "./tree-loader.js";

/** What the parts of a runtime share. */
export interface Core {
  readonly parameters: Parameters;
  readonly link: RosLink;
  readonly trees: LoadedTrees;
  readonly runs: RunControl;
  /** A quiet node sleeps for up to 200 ms. A part that cannot wait so long says so here. */
  readonly pacer: Pacer;
  readonly duplicates: DuplicateNodeGuard;
  readonly stateKeeper: { readonly problem: string | undefined } | undefined;
  readonly moment: Moment;
  /** Once this is set no run may start, and goals are being drained. */
  readonly isExiting: boolean;
  readonly emit: Emit;
  log(level: LogLevel, message: string): void;
  /** Throws a `LoadError`. `knownKeys` are those that the caller will write. */
  load(file: string, treeId?: string, knownKeys?: readonly string[]): CheckedTree;
  /** Halts the run, drains the ledger, then emits `exit`. Only the first call counts. */
  exit(cause: string, exitCode: number, until?: DrainUntil): void;
}

/** One job inside the runtime's step. Like the rest of it, a part reads no clock and does no I/O. */
export interface Part {
  /** True keeps an input from the ledger. The part then gives it to `link.receive` in a later step. */
  holdsBack?(event: RosEvent): boolean;
  /** An input, after the ledger and the tree have had it. */
  handle?(event: RosEvent): void;
  /** An event, as it happens. This can be in the middle of a tick, so it is no place to start or stop a run. */
  observe?(event: RuntimeEvent): void;
  /** The end of a step, after cancels and goals have left. `isLast` is the final chance to send anything. */
  flush?(isLast: boolean): void;
}

export type PartFactory = (core: Core) => Part;
