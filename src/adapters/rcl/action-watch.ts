import { createStatusDigest } from "../../ros/status-digest.js";
import type { GoalId, RosEvent } from "../../ros/transport.js";
import { type CancelResponse, STATUSES, toGoalId, toUuid, type Uuid } from "./action-wire.js";
import type { RosNode } from "./ros-node.js";
import { ServiceClient } from "./services.js";
import { Subscription } from "./topics.js";

interface StatusArray {
  readonly status_list: readonly { readonly goal_info: { readonly goal_id: Uuid }; readonly status: number }[];
}

/** By return code. A server can refuse with 0 as well as with 1. */
const REFUSALS = ["rejected", "rejected", "unknown", "terminated"] as const;

/** What can be done with an action without knowing its type: see its goals and its servers, and cancel by id. */
export class ActionWatch {
  readonly #server: string;
  readonly #emit: (event: RosEvent) => void;
  readonly #cancels: ServiceClient<CancelResponse>;
  readonly #statuses: Subscription<StatusArray>;

  constructor(node: RosNode, server: string, emit: (event: RosEvent) => void) {
    const digest = createStatusDigest();
    this.#server = server;
    this.#emit = emit;
    this.#cancels = new ServiceClient(node, `${server}/_action/cancel_goal`, "action_msgs/srv/CancelGoal");
    this.#statuses = new Subscription(node, `${server}/_action/status`, "action_msgs/msg/GoalStatusArray", (array) => {
      const goals = array.status_list.map(({ goal_info, status }) => ({
        goalId: toGoalId(goal_info.goal_id),
        status: STATUSES[status] ?? "unknown",
      }));
      emit({ kind: "goalStatuses", server, goals: digest(goals) });
    });
    this.#statuses.listen("latched", "every");
  }

  canCancel(): boolean {
    return this.#cancels.isUp();
  }

  /** One id for each server that discovery holds, dead or alive. */
  instances(): string[] {
    return this.#statuses
      .publishers()
      .map(({ endpoint_gid }) => Buffer.from(endpoint_gid).toString("hex"))
      .sort();
  }

  cancel(goalId: GoalId, requestId: number): void {
    if (/^0+$/.test(goalId)) throw new Error("the zero goal id would cancel every client's goals");
    this.#cancels.call({ goal_info: { goal_id: toUuid(goalId) } }, ({ return_code, goals_canceling }) => {
      const accepted = goals_canceling.some(({ goal_id }) => toGoalId(goal_id) === goalId);
      const answer = accepted ? "canceling" : (REFUSALS[return_code] ?? "rejected");
      this.#emit({ kind: "cancelReply", server: this.#server, goalId, requestId, answer });
    });
  }
}
