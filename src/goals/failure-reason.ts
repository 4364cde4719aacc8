/** What went wrong with a goal or a call, in words that an operator can act on. */
export interface FailureReason {
  readonly code: string;
  readonly message: string;
}

const STOP_BY_HAND = "The goal may still be running and the cancel is being repeated. If the robot moves, stop it.";

export function serverAbsent(server: string): FailureReason {
  return {
    code: "SERVER_ABSENT",
    message: `No server for ${server} was found. Start it, and check its namespace and ROS_DOMAIN_ID.`,
  };
}

export function rejected(server: string): FailureReason {
  return {
    code: "REJECTED",
    message: `${server} rejected the goal. See its log; a lifecycle node rejects every goal until it is active.`,
  };
}

export function noAccept(server: string, waitedMs: number): FailureReason {
  return {
    code: "NO_ACCEPT",
    message: `${server} did not answer the goal within ${waitedMs / 1000} s, so it is being cancelled in case it starts late. Check whether the server is frozen or overloaded.`,
  };
}

const LOSSES = {
  left: "left the ROS graph",
  silent: "stopped answering",
  restarted: "restarted",
  forgot: "no longer knows the goal",
  noResult: "ended the goal but never sent its result",
} as const;

export function serverLost(server: string, how: keyof typeof LOSSES): FailureReason {
  return { code: "SERVER_LOST", message: `${server} ${LOSSES[how]}. See whether its process crashed or hangs.` };
}

export function cancelUnconfirmed(
  server: string,
  answer: "canceling" | "rejected" | undefined,
  ms: number,
): FailureReason {
  if (answer === "rejected") {
    return { code: "CANCEL_REFUSED", message: `${server} refused to cancel. ${STOP_BY_HAND}` };
  }
  const what = answer === "canceling" ? "accepted the cancel but did not end the goal" : "did not answer the cancel";
  return { code: "CANCEL_IGNORED", message: `${server} ${what} within ${ms / 1000} s. ${STOP_BY_HAND}` };
}

export function lateAccept(server: string): FailureReason {
  return { code: "LATE_ACCEPT", message: `${server} started a goal that had been given up. It is being cancelled.` };
}

export function leftover(server: string): FailureReason {
  return {
    code: "LEFTOVER",
    message: `${server} still runs a goal from an earlier process of this node. It is being cancelled, and no goal leaves until it has ended.`,
  };
}

export function resourceHeld(resource: string, holder: string): FailureReason {
  return {
    code: "RESOURCE_BUSY",
    message: `${holder} is using the resource "${resource}". Change the tree so that the two do not run at once.`,
  };
}

export function queueExpired(behind: string, waitedMs: number): FailureReason {
  return { code: "RESOURCE_BUSY", message: `The goal waited ${waitedMs / 1000} s for ${behind}, and was never sent.` };
}

export function notSendable(name: string, reason: string): FailureReason {
  return { code: "BAD_INPUT", message: `Nothing was sent to ${name}: ${reason}` };
}

export function canceledByTree(server: string, by: string): FailureReason {
  return { code: "CANCELED", message: `${by} cancelled the goal on ${server}.` };
}

export function interrupted(): FailureReason {
  return { code: "INTERRUPTED", message: "A pause or a restart interrupted it, and it is not started again." };
}
