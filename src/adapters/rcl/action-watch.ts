import type { GoalId, RosEvent } from "../../ros/transport.js";
import { type CancelResponse, STATUS_ARRAY, toGoalId, toUuid } from "./action-wire.js";
import { qos } from "./qos.js";
import type { Handle } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { ServiceClient } from "./services.js";
import { createStatusReader } from "./status-reader.js";
import { createReader } from "./subscription.js";

/** Each list repeats the one before, so a long queue would hold only what is out of date. */
const STATUS_DEPTH = 10;

/** By return code. A server can refuse with 0 as well as with 1. */
const REFUSALS = ["rejected", "rejected", "unknown", "terminated"] as const;

/** What can be done with an action without knowing its type: see its goals and its servers, and cancel by id. */
export class ActionWatch {
  readonly #node: RosNode;
  readonly #server: string;
  readonly #emit: (event: RosEvent) => void;
  readonly #cancels: ServiceClient<CancelResponse>;
  readonly #statuses: Handle;

  constructor(node: RosNode, server: string, emit: (event: RosEvent) => void) {
    const read = createStatusReader();
    let hasReported = false;
    this.#node = node;
    this.#server = server;
    this.#emit = emit;
    this.#cancels = new ServiceClient(node, `${server}/_action/cancel_goal`, "action_msgs/srv/CancelGoal");
    this.#statuses = createReader(node, `${server}/_action/status`, STATUS_ARRAY, qos("latched", STATUS_DEPTH));
    node.wait("_subscriptions", this.#statuses, () => {
      const cdr = node.struct(STATUS_ARRAY).takeCdr(this.#statuses);
      if (cdr === undefined) return false;
      const goals = read(cdr);
      if (goals.length > 0 || !hasReported) emit({ kind: "goalStatuses", server, goals });
      hasReported = goals.length === 0;
      return true;
    });
  }

  canCancel(): boolean {
    return this.#cancels.isUp();
  }

  /** Changes when a server comes or goes. It costs far less than `instances`. */
  countInstances(): number {
    return this.#node.addon.getPublisherCount(this.#statuses);
  }

  /** One id for each server that discovery holds, dead or alive. */
  instances(): string[] {
    const { addon, handle } = this.#node;
    return addon
      .getPublishersInfoByTopic(handle, addon.getSubscriptionTopic(this.#statuses), false)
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
