import { MAX_IN_FLIGHT } from "./cancel-line.js";
import { type FailureReason, queueExpired, resourceHeld, serverAbsent } from "./failure-reason.js";
import { isUnwanted } from "./goal.js";
import type { LedgerEntry } from "./ledger-entry.js";
import type { ServerPresence } from "./server-presence.js";

const QUEUE_MS = 30_000;

/**
 * Decides whether a queued goal may leave, must wait, or has failed. `open` is in order of request.
 *
 * A goal waits for released ones because a reactive node starts its new branch before it halts the old, and because
 * Nav2 aborts a goal that arrives while it finishes a cancel.
 */
export function admit(
  entry: LedgerEntry,
  open: Iterable<LedgerEntry>,
  world: { readonly discovery: ServerPresence; readonly maySendGoals: boolean; readonly nowMs: number },
): "send" | "wait" | FailureReason {
  const { discovery, nowMs } = world;
  const { server, sinceMs } = entry.goal;
  let waitingFor = world.maySendGoals ? undefined : "the check that no other node has this name";
  let unanswered = 0;
  let earlier = true;
  for (const other of open) {
    if (other === entry) earlier = false;
    if (other === entry || other === entry.replaces || other.goal.state === "closed") continue;
    const sameServer = other.goal.server === server;
    const shared = other.resource === entry.resource ? entry.resource : undefined;
    if (isUnwanted(other.goal)) {
      const holds = (sameServer || shared !== undefined || other.holdsAll) && !discovery.hasLeft(other.goal.server);
      if (holds) waitingFor = `an earlier goal on ${other.goal.server} to end`;
    } else if (shared !== undefined && (earlier || other.goal.state !== "queued")) {
      return resourceHeld(shared, other.goal.node);
    } else if (sameServer && other.goal.state === "sent") {
      unanswered += 1;
    }
  }
  if (discovery.isAbsent(server, sinceMs, nowMs)) return serverAbsent(server);
  if (!discovery.isUp(server) || unanswered >= MAX_IN_FLIGHT) waitingFor ??= `${server} to answer`;
  if (waitingFor === undefined) return "send";
  return nowMs - sinceMs >= QUEUE_MS ? queueExpired(waitingFor, QUEUE_MS) : "wait";
}
