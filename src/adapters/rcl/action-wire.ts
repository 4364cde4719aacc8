import type { GoalId, GoalStatus } from "../../ros/transport.js";

export const STATUS_ARRAY = "action_msgs/msg/GoalStatusArray";
export const GOAL_ID_BYTES = 16;

export interface Uuid {
  readonly uuid: Uint8Array;
}

export interface CancelResponse {
  readonly return_code: number;
  readonly goals_canceling: readonly { readonly goal_id: Uuid }[];
}

/** Each at the index that is its code in `action_msgs/GoalStatus`. */
export const STATUSES: readonly GoalStatus[] = [
  "unknown",
  "accepted",
  "executing",
  "canceling",
  "succeeded",
  "canceled",
  "aborted",
];

export function toUuid(goalId: GoalId): Uuid {
  if (!/^[0-9a-f]{32}$/.test(goalId)) throw new Error(`"${goalId}" is not a goal id`);
  return { uuid: Buffer.from(goalId, "hex") };
}

export function toGoalId({ uuid }: Uuid): GoalId {
  return Buffer.from(uuid).toString("hex");
}
