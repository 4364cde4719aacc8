import type { NodeState } from "../engine/status.js";

/** How a node last fared. Unlike its state, this outlasts a reset. */
export type Standing = "never tried" | "running" | "succeeded" | "failed" | "halted" | "not recorded";

/** So that nothing is told by colour alone. */
export const STANDING_SIGNS: Readonly<Record<Standing, string>> = {
  "never tried": "○",
  running: "●",
  succeeded: "✓",
  failed: "✗",
  halted: "■",
  "not recorded": "?",
};

const STANDINGS = { RUNNING: "running", SUCCESS: "succeeded", FAILURE: "failed" } as const;

/** Undefined where the change only resets a node that has finished. */
export function standingAfter(change: {
  readonly previous: NodeState;
  readonly status: NodeState;
}): Standing | undefined {
  if (change.status === "IDLE") return change.previous === "RUNNING" ? "halted" : undefined;
  return STANDINGS[change.status];
}
