import type { Goal } from "../goals/goal.js";
import type { GoalId } from "../ros/transport.js";

const MAX_HEARTBEAT_PERIOD_MS = 250;

export type GuardedGoal = Pick<Goal, "id" | "node" | "server" | "accepted">;

/** What a node tells its guardian, in order. Each is a sign of life, and the guardian answers each `heartbeat`. */
export type NodeReport =
  | { readonly kind: "heartbeat" }
  /** The node may send goals there, so the guardian gets a cancel client ready. */
  | { readonly kind: "server"; readonly server: string }
  /** Before the goal leaves, and again once it is accepted. */
  | { readonly kind: "goal"; readonly goal: GuardedGoal }
  | { readonly kind: "ended"; readonly id: GoalId }
  /** The node exits in good order, and has itself reported what is still open. */
  | { readonly kind: "exit" };

export interface GuardianSettings {
  /** The node's full name. */
  readonly nodeName: string;
  readonly processId: string;
  readonly timeoutMs: number;
}

export function heartbeatPeriodMs(timeoutMs: number): number {
  return Math.min(MAX_HEARTBEAT_PERIOD_MS, timeoutMs / 2);
}

/** The silence that proves a stall of `timeoutMs`, which may have begun just before a heartbeat was due. */
export function maxSilenceMs(timeoutMs: number): number {
  return timeoutMs + heartbeatPeriodMs(timeoutMs);
}
