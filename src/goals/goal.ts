import type { GoalId, TerminalStatus } from "../ros/transport.js";
import { cancelUnconfirmed, type FailureReason, noAccept, rejected } from "./failure-reason.js";

export type GoalState = "queued" | "sent" | "active" | "withdrawn" | "canceling" | "unconfirmed" | "closed";

/** How a goal closed. `unknown` means that its server does not hold it, and `unsent` that it never left. */
export type Outcome = TerminalStatus | "rejected" | "unknown" | "unsent";

export const ACCEPT_TIMEOUT_MS = 2000;
const CANCEL_DEADLINE_MS = 2000;
/** The one timing assumption: no goal is still on its way after its server has denied it for this long. */
const DENIAL_MS = 5000;

export interface Goal {
  readonly id: GoalId;
  /** The path of the leaf that asked for it. Empty for a goal that was found on a server. */
  readonly node: string;
  readonly server: string;
  readonly state: GoalState;
  /** When the current wait began, on the steady clock. */
  readonly sinceMs: number;
  /** How long its server has to answer it. */
  readonly acceptTimeoutMs: number;
  readonly accepted: boolean;
  /**
   * A cancel can overtake its goal, so "unknown goal" proves nothing in answer to an early request.
   * Only requests from this number on are believed.
   */
  readonly firstTrustedRequestId: number;
  readonly withdrawnMs?: number;
  readonly deniedSinceMs?: number;
  readonly lastAnswer?: "canceling" | "rejected";
  readonly trouble?: FailureReason;
  readonly outcome?: Outcome;
}

/** `nextRequestId` is the number that the next cancel request will get. */
export type GoalEvent =
  | { readonly kind: "sent" }
  | { readonly kind: "notSent"; readonly trouble: FailureReason }
  | { readonly kind: "released" }
  | { readonly kind: "accepted"; readonly nextRequestId: number }
  | { readonly kind: "rejected" }
  | { readonly kind: "ended"; readonly status: TerminalStatus }
  | { readonly kind: "cancelAnswered"; readonly answer: "canceling" | "rejected" }
  | { readonly kind: "denied"; readonly requestId: number; readonly nextRequestId: number }
  | { readonly kind: "serverLost"; readonly trouble: FailureReason }
  | { readonly kind: "waited" };

export type Effect = "cancelNow" | "requestResult";

type Transition = readonly [Goal, readonly Effect[]];

export function queuedGoal(
  id: GoalId,
  node: string,
  server: string,
  nowMs: number,
  acceptTimeoutMs = ACCEPT_TIMEOUT_MS,
): Goal {
  return {
    id,
    node,
    server,
    state: "queued",
    sinceMs: nowMs,
    acceptTimeoutMs,
    accepted: false,
    firstTrustedRequestId: Infinity,
  };
}

/** Whether the goal may be running although nobody wants it, and so must be cancelled. */
export function isUnwanted({ state }: Goal): boolean {
  return state === "withdrawn" || state === "canceling" || state === "unconfirmed";
}

/** The life of one goal, as a pure function. */
export function transition(goal: Goal, event: GoalEvent, nowMs: number): Transition {
  if (goal.state === "closed") return [goal, []];
  switch (event.kind) {
    case "sent":
      return [{ ...goal, state: "sent", sinceMs: nowMs }, []];
    case "notSent":
      return close({ ...goal, trouble: event.trouble }, "unsent");
    case "released":
      return release(goal, nowMs);
    case "accepted":
      return accept(goal, event.nextRequestId, nowMs);
    case "rejected":
      return close({ ...goal, trouble: rejected(goal.server) }, "rejected");
    case "ended":
      return close(goal, event.status);
    case "cancelAnswered":
      return [goal.lastAnswer === "canceling" ? goal : { ...goal, lastAnswer: event.answer }, []];
    case "denied":
      return deny(goal, event.requestId, event.nextRequestId, nowMs);
    case "serverLost":
      return goal.state === "queued" || goal.state === "unconfirmed" ? [goal, []] : doubt(goal, event.trouble);
    case "waited":
      return checkDeadline(goal, nowMs);
  }
}

function close(goal: Goal, outcome: Outcome): Transition {
  return [{ ...goal, state: "closed", outcome }, []];
}

function doubt(goal: Goal, trouble: FailureReason): Transition {
  return [{ ...goal, state: "unconfirmed", trouble }, isUnwanted(goal) ? [] : ["cancelNow"]];
}

function release(goal: Goal, nowMs: number): Transition {
  if (goal.state === "queued") return close(goal, "unsent");
  if (goal.state === "sent") return [{ ...goal, state: "withdrawn", withdrawnMs: nowMs }, ["cancelNow"]];
  if (goal.state === "active") return [{ ...goal, state: "canceling", sinceMs: nowMs }, ["cancelNow"]];
  return [goal, []];
}

function accept(goal: Goal, nextRequestId: number, nowMs: number): Transition {
  if (goal.accepted) return [goal, []];
  const accepted = { ...goal, accepted: true, firstTrustedRequestId: nextRequestId, sinceMs: nowMs };
  if (goal.state === "sent") return [{ ...accepted, state: "active" }, ["requestResult"]];
  // Every cancel so far may have come too early to count.
  const state = goal.state === "withdrawn" ? "canceling" : goal.state;
  return [{ ...accepted, state }, ["cancelNow", "requestResult"]];
}

function deny(goal: Goal, requestId: number, nextRequestId: number, nowMs: number): Transition {
  if (requestId >= goal.firstTrustedRequestId) return close(goal, "unknown");
  if (goal.accepted) return [goal, []];
  const deniedSinceMs = goal.deniedSinceMs ?? nowMs;
  // This answer may itself be old, so it is the answer to a new request that closes the goal.
  const firstTrustedRequestId =
    nowMs - deniedSinceMs >= Math.max(DENIAL_MS, goal.acceptTimeoutMs) ? nextRequestId : Infinity;
  return [
    { ...goal, deniedSinceMs, firstTrustedRequestId: Math.min(goal.firstTrustedRequestId, firstTrustedRequestId) },
    [],
  ];
}

function checkDeadline(goal: Goal, nowMs: number): Transition {
  const waitedMs = nowMs - goal.sinceMs;
  if ((goal.state === "sent" || goal.state === "withdrawn") && waitedMs >= goal.acceptTimeoutMs) {
    return doubt(goal, noAccept(goal.server, goal.acceptTimeoutMs));
  }
  // However long a server may take to accept, a cancel is confirmed or reported in the usual time.
  const cancelMs = goal.state === "withdrawn" ? nowMs - (goal.withdrawnMs ?? nowMs) : waitedMs;
  if ((goal.state === "withdrawn" || goal.state === "canceling") && cancelMs >= CANCEL_DEADLINE_MS) {
    return doubt(goal, cancelUnconfirmed(goal.server, goal.lastAnswer, CANCEL_DEADLINE_MS));
  }
  return [goal, []];
}
