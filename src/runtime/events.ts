import type { NodeKind } from "../engine/manifest.js";
import type { NodeState } from "../engine/status.js";
import type { Goal } from "../goals/goal.js";
import type { Clocks, Command, RosEvent } from "../ros/transport.js";

/** What a `StateStore` tells the runtime. These are inputs, so a replay needs no store. */
export type StoreEvent =
  /** The file as it was at the start. With neither `text` nor `problem`, there was none. */
  | { readonly kind: "stateRead"; readonly text?: string; readonly problem?: string }
  /** The save of that number is on disk or has failed, which also settles every earlier one. */
  | { readonly kind: "stateSaved"; readonly number: number; readonly problem?: string };

/** Everything that can make the runtime act. There is no side door, which is what makes a replay exact. */
export type Input =
  | RosEvent
  | StoreEvent
  /** With `afterSearch` the exit also waits until the search for leftover goals has had its time. */
  | { readonly kind: "shutdown"; readonly cause: string; readonly exitCode: number; readonly afterSearch?: true }
  /** The node was stuck for so long, with goals open, that its guardian may have cancelled them. */
  | { readonly kind: "stalled"; readonly stalledMs: number };

/** Counted from "1", unless the request for the run named it. */
export type RunId = string | number;

export type RunOutcome = "succeeded" | "failed" | "stopped" | "error";
export type RunState = "idle" | "waiting" | "running" | "paused" | "stopping" | RunOutcome;

/** Why a node failed or a run ended. `node` is a path, and is empty where no node is to blame. */
export interface Failure {
  readonly node: string;
  readonly code: string;
  readonly message: string;
}

export interface FailureDetails extends Failure {
  readonly uid: number;
  readonly isCondition: boolean;
  readonly inputs?: Readonly<Record<string, unknown>>;
}

export interface Status {
  readonly state: RunState;
  readonly waiting_for: readonly string[];
  readonly running: readonly string[];
  readonly failures: readonly Failure[];
  readonly reason: Failure | null;
}

/** A node of a loaded tree, as plain data. */
export interface NodeOutline {
  readonly uid: number;
  readonly id: string;
  readonly name: string;
  readonly path: string;
  readonly kind: NodeKind;
  readonly ports: Readonly<Record<string, string>>;
  readonly children: readonly NodeOutline[];
}

export interface StatusChange {
  readonly uid: number;
  readonly node: string;
  readonly previous: NodeState;
  readonly status: NodeState;
}

export interface GoalSummary extends Pick<Goal, "id" | "node" | "server" | "state"> {
  readonly outcome: NonNullable<Goal["outcome"]> | null;
  readonly trouble?: Goal["trouble"];
}

export type LogLevel = "info" | "warn" | "error";

export type EventPayload =
  | ({ readonly kind: "input"; readonly seq: number; readonly input: Input } & Clocks)
  /** `fromTree` marks a message that a leaf published, as against the node's own reports. */
  | { readonly kind: "command"; readonly command: Command; readonly fromTree?: true }
  /** The tree that the uids and paths of later events belong to. */
  | { readonly kind: "tree"; readonly file: string; readonly treeId: string; readonly root: NodeOutline }
  /** A run has been asked for, and waits until nothing is missing. */
  | { readonly kind: "runRequested" }
  /** The navigator has turned a goal down, which disturbs no run. `id` is the goal's. */
  | { readonly kind: "runRefused"; readonly id: string; readonly reason: Failure }
  /** A newer goal of the navigator, of that `id`, has replaced the run's own. The run goes on. */
  | { readonly kind: "runTakenOver"; readonly id: string }
  | { readonly kind: "runPaused"; readonly reason: Failure }
  /** The pause is over, and the run waits until nothing is missing. Then it has `runContinued`, or `runStarted`. */
  | { readonly kind: "runResumed" }
  | { readonly kind: "runContinued" }
  /** Just before a run's first tick. Every node is IDLE. For a run from `state_file`, changes follow that say where it is. */
  | { readonly kind: "runStarted"; readonly isRestored?: true }
  /** The tree has stopped; its goals may still be ending. A run that is stopped while it waits ends unstarted. */
  | { readonly kind: "runEnded"; readonly outcome: RunOutcome; readonly reason: Failure | null }
  /** In order. Within a halt, children come before their parents. */
  | { readonly kind: "changes"; readonly changes: readonly StatusChange[] }
  /** Not repeated while a node goes on failing at once with the same code. `inputs` is what its ports held. */
  | ({ readonly kind: "failure" } & FailureDetails)
  /**
   * Such a node now has another message or other inputs. It comes once a second at most, and for the last.
   * With `isAgain`, it had not failed for over a second, as a Timeout under a Retry.
   */
  | ({ readonly kind: "failureUpdated"; readonly isAgain?: true | undefined } & FailureDetails)
  /** `of` is -1 where there is no limit. */
  | {
      readonly kind: "attempt";
      readonly uid: number;
      readonly node: string;
      readonly attempt: number;
      readonly of: number;
    }
  | { readonly kind: "goal"; readonly goal: GoalSummary }
  /** What goes out on the three snapshot topics. The blackboard is also told just after each run's end. */
  | { readonly kind: "status"; readonly status: Status }
  | {
      readonly kind: "blackboard";
      readonly values: Readonly<Record<string, unknown>>;
      readonly omittedKeys?: number | undefined;
    }
  | { readonly kind: "goals"; readonly goals: readonly GoalSummary[] }
  | { readonly kind: "log"; readonly level: LogLevel; readonly message: string }
  /** The last event. Whoever owns the transport closes it now. */
  | { readonly kind: "exit"; readonly code: number };

/** When something happened: in which run, after how many of its ticks, and at what ROS time in seconds. */
export interface Moment {
  readonly run: RunId | null;
  readonly tick: number;
  readonly stamp: number;
}

export type RuntimeEvent = EventPayload & Moment;

export type Emit = (payload: EventPayload) => void;

/** Hears events after each step, once its commands have left, so that it can never delay a cancel. */
export type Observer = (event: RuntimeEvent) => void;

export function areSameChanges(these: readonly StatusChange[], those: readonly StatusChange[]): boolean {
  return (
    these.length === those.length &&
    these.every(({ uid, node, previous, status }, index) => {
      const other = those[index];
      return uid === other?.uid && node === other.node && previous === other.previous && status === other.status;
    })
  );
}

export function describeAttempt({ attempt, of }: { readonly attempt: number; readonly of: number }): string {
  return of < 0 ? `attempt ${attempt}` : `attempt ${attempt} of ${of}`;
}

/** An entry of `running` in a status. */
export function describeRunning(path: string, attempt: Parameters<typeof describeAttempt>[0] | undefined): string {
  return attempt ? `${path} (${describeAttempt(attempt)})` : path;
}

/** As in `Fallback/Dock: ABORTED: dock aborted the goal.` */
export function describeFailure({ node, code, message }: Failure): string {
  return [node, code, message].filter(Boolean).join(": ");
}

export function summariseGoal({ id, node, server, state, outcome, trouble }: Goal): GoalSummary {
  return { id, node, server, state, outcome: outcome ?? null, ...(trouble && { trouble }) };
}

/** Names a goal to an operator. */
export function describeGoal({ node, server }: Pick<Goal, "node" | "server">): string {
  return node === "" ? `a goal on ${server}` : `the goal of ${node} on ${server}`;
}

/** Says why a goal is `unconfirmed`. */
export function describeTrouble(goal: Pick<Goal, "node" | "server" | "trouble">): string {
  return `${goal.trouble?.code}: ${describeGoal(goal)} is unconfirmed. ${goal.trouble?.message}`;
}
