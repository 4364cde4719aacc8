import type { GoalId, GoalStatus, TerminalStatus } from "./transport.js";

export type StatusList = readonly { readonly goalId: GoalId; readonly status: GoalStatus }[];

export function isTerminal(status: GoalStatus): status is TerminalStatus {
  return status === "succeeded" || status === "canceled" || status === "aborted";
}

/**
 * A server's status topic repeats every goal that it still holds. The returned function takes one action's lists
 * in order, and cuts each down to what a `goalStatuses` event carries: every live goal, and each ended one once.
 * It remembers no more than the last list.
 */
export function createStatusDigest(): (list: StatusList) => StatusList {
  let reported = new Set<GoalId>();
  return (list) => {
    const before = reported;
    reported = new Set();
    return list.filter(({ goalId, status }) => {
      if (!isTerminal(status)) return true;
      reported.add(goalId);
      return !before.has(goalId);
    });
  };
}
