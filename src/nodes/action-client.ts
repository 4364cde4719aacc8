import type { FailureReason } from "../goals/failure-reason.js";
import type { Ticket, Verdict } from "../goals/ledger-entry.js";
import type { Message } from "../ros/message.js";
import type { BoundContext } from "./bound-context.js";
import { requireObject } from "./check-spec.js";
import type { Ending, Steps } from "./leaf.js";
import { serverSaid, timedOut } from "./ros-leaf.js";

export interface GoalOptions {
  /** Seconds until the goal is cancelled, and ends with `TIMEOUT`. */
  readonly timeoutS?: number | undefined;
  /** The `elapsedS` from which `timeoutS` counts, if not from now. */
  readonly sinceS?: number | undefined;
  /** Steady seconds for the server to accept the goal, where it needs longer than `accept_timeout`. */
  readonly acceptTimeoutS?: number | undefined;
  /** Words for the result's `error_code`, which many servers send with no text. */
  readonly errorNames?: Readonly<Record<number, string>> | undefined;
  /** Gets the newest feedback, on each tick that has any. */
  onFeedback?(feedback: Message): void;
  /**
   * Asked on every tick once the server has accepted the goal, and once more when it has succeeded. A goal that it
   * gives takes the place of the one sent, with no cancel before it.
   */
  update?(sent: Message, hasSucceeded: boolean): Message | undefined;
  /** Asked on every tick after the first. A reason cancels the goal. `isQueued` holds until the goal has left. */
  giveUpIf?(isQueued: boolean): FailureReason | undefined;
}

export interface GoalEnd {
  /** What a leaf with no opinion of its own returns. */
  readonly ending: Ending;
  /** `failed` is every end that the server did not give. */
  readonly status: Verdict["status"];
  /** Undefined for `failed`. */
  readonly result: Message | undefined;
  /** The last one. */
  readonly feedback: Message | undefined;
}

export interface ActionClient {
  readonly name: string;
  /** Sends a goal and follows it to its end: `const { ending } = yield* client.run(goal)`. */
  run(goal: Message, options?: GoalOptions): Steps<GoalEnd>;
  /** Only sends. With `replaces`, that goal is released as soon as the server has answered this one. */
  send(goal: Message, replaces?: Ticket): Ticket;
  /** Cancels the goals that any node of the tree has on this server, and never another client's. */
  cancelGoals(): void;
}

export function actionClient(node: BoundContext, server: string, resource: string | undefined): ActionClient {
  const { host, tickets, treeNode } = node;

  function send(message: Message, replaces?: Ticket, acceptTimeoutS?: number): Ticket {
    // No tick or halt would follow to release it.
    if (node.phase === undefined)
      throw new Error(`${treeNode.id} sent a goal to ${server} while it was not being ticked`);
    requireObject(message, "its goal");
    if (node.phase === "halt") node.log("warn", `its goal for ${server} is not sent, because it is being halted.`);
    else if (treeNode.slot.context.isCleaningUp) {
      node.log("warn", `its goal for ${server} is not sent: catch_on_halt gives one tick, and a goal needs more.`);
    }
    // The ledger now answers for the replaced goal, and an hour of updates must not pile up here.
    if (replaces) tickets.delete(replaces);
    const acceptTimeoutMs = acceptTimeoutS === undefined ? undefined : acceptTimeoutS * 1000;
    const request = { node: treeNode.path, server, resource, message, replaces, acceptTimeoutMs };
    const ticket = host.requestGoal(request);
    tickets.add(ticket);
    return ticket;
  }

  function* run(goal: Message, options: GoalOptions = {}): Steps<GoalEnd> {
    const { timeoutS = Infinity, acceptTimeoutS } = options;
    const deadlineS = (options.sinceS ?? node.elapsedS) + timeoutS;
    let sent = goal;
    let ticket = send(goal, undefined, acceptTimeoutS);
    let feedback: Message | undefined;
    const end = (verdict: Verdict): GoalEnd => ({
      ending: endingOf(server, verdict, options.errorNames),
      status: verdict.status,
      result: "result" in verdict ? verdict.result : undefined,
      feedback,
    });
    try {
      while (ticket.verdict === undefined) {
        if (node.isDue(deadlineS)) {
          return end({ status: "failed", trouble: timedOut(`${server} did not finish`, timeoutS) });
        }
        yield;
        const { feedback: newest, verdict, goal: now } = ticket as Ticket;
        if (newest !== undefined && newest !== feedback) {
          feedback = newest;
          options.onFeedback?.(newest);
        }
        const trouble = verdict === undefined && options.giveUpIf?.(now.state === "queued");
        if (trouble) return end({ status: "failed", trouble });
        // One update is in flight at a time, and the latest wins.
        const hasSucceeded = verdict?.status === "succeeded";
        const update = (hasSucceeded || (!verdict && now.state === "active")) && options.update?.(sent, hasSucceeded);
        if (!update) continue;
        sent = update;
        ticket = send(update, ticket, acceptTimeoutS);
      }
      node.wakeAt(Infinity);
      return end(ticket.verdict);
    } finally {
      tickets.delete(ticket);
      host.releaseGoal(ticket);
    }
  }

  return {
    name: server,
    run,
    send: (goal, replaces) => send(goal, replaces),
    cancelGoals: () => host.cancelGoals(server, treeNode.id),
  };
}

/** What a goal's end means for its leaf. */
function endingOf(server: string, verdict: Verdict, errorNames: GoalOptions["errorNames"]): Ending {
  switch (verdict.status) {
    case "succeeded":
      return "SUCCESS";
    case "failed":
      return verdict.trouble;
    case "aborted":
      return { code: "ABORTED", message: `${server} aborted the goal${serverSaid(verdict.result, errorNames)}.` };
    case "canceled":
      return { code: "CANCELED", message: `The goal on ${server} was cancelled, and not by this node.` };
  }
}
