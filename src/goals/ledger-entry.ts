import type { Message } from "../ros/message.js";
import type { TerminalStatus } from "../ros/transport.js";
import type { FailureReason } from "./failure-reason.js";
import type { Goal } from "./goal.js";

export interface GoalRequest {
  /** The path of the leaf that asks. */
  readonly node: string;
  readonly server: string;
  /** Two goals with the same resource never run at once. */
  readonly resource: string | undefined;
  readonly message: Message;
  /** A running goal of the same leaf, which is released once the server has answered this one. */
  readonly replaces?: Ticket;
  /** Steady time for the server to answer the goal. It can only raise the parameter `accept_timeout`. */
  readonly acceptTimeoutMs?: number | undefined;
}

export type Verdict =
  | { readonly status: TerminalStatus; readonly result: Message }
  | { readonly status: "failed"; readonly trouble: FailureReason };

/** A leaf's view of its goal. Nothing reaches it after its release. */
export interface Ticket {
  readonly goal: Goal;
  readonly feedback: Message | undefined;
  /** Set once, when the leaf has nothing more to wait for. */
  readonly verdict: Verdict | undefined;
}

/** The ledger's own line for a goal. */
export interface LedgerEntry extends Ticket {
  goal: Goal;
  feedback: Message | undefined;
  verdict: Verdict | undefined;
  readonly resource: string | undefined;
  /** Set for a goal that was found on a server, since its resource is not known. */
  readonly holdsAll: boolean;
  /** Whether we have a client of its type. An earlier process's goal can be cancelled, but gives no result. */
  readonly typed: boolean;
  /** Whether a leaf still waits for its verdict. */
  held: boolean;
  /** Set once a pause has cancelled it. Its leaf then waits for its end, however long that is in doubt. */
  isInterrupted: boolean;
  /** Dropped once sent: a path can be large. */
  message: Message | undefined;
  replaces: LedgerEntry | undefined;
  /** Minus infinity for a cancel that must leave at once. */
  cancelDueMs: number;
  resultDueMs: number;
  resultRequests: number;
  endedMs: number;
}

export function newLedgerEntry(goal: Goal, fields: Partial<LedgerEntry>): LedgerEntry {
  return {
    goal,
    feedback: undefined,
    verdict: undefined,
    resource: undefined,
    holdsAll: false,
    typed: true,
    held: false,
    isInterrupted: false,
    message: undefined,
    replaces: undefined,
    cancelDueMs: Infinity,
    resultDueMs: Infinity,
    resultRequests: 0,
    endedMs: Infinity,
    ...fields,
  };
}
