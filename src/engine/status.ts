/** What a node remembers between ticks. */
export type NodeState = "IDLE" | "RUNNING" | "SUCCESS" | "FAILURE";

/** What a tick returns. SKIPPED is only ever a result, and IDLE only ever a state. */
export type TickResult = "RUNNING" | "SUCCESS" | "FAILURE" | "SKIPPED";

export type Outcome = "SUCCESS" | "FAILURE";

export function isFinished(status: NodeState | TickResult): status is Outcome {
  return status === "SUCCESS" || status === "FAILURE";
}

export function opposite(outcome: Outcome): Outcome {
  return outcome === "SUCCESS" ? "FAILURE" : "SUCCESS";
}
