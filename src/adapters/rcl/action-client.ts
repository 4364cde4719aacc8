import type { Message } from "../../ros/message.js";
import { RecentMap } from "../../ros/recent-map.js";
import { isTerminal } from "../../ros/status-digest.js";
import type { GoalId, RosEvent } from "../../ros/transport.js";
import { GOAL_ID_BYTES, STATUS_ARRAY, STATUSES, toUuid } from "./action-wire.js";
import { qos } from "./qos.js";
import type { Handle } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { type Struct, splitType } from "./struct.js";

/** The typed half of an action's client: goals, feedback and results. Cancels and statuses are `ActionWatch`'s. */
export class ActionClient {
  readonly #node: RosNode;
  readonly #server: string;
  readonly #emit: (event: RosEvent) => void;
  readonly #handle: Handle;
  readonly #goal: Struct;
  readonly #reply: Struct<{ accepted: boolean }>;
  readonly #resultRequest: Struct;
  readonly #result: Struct<{ status: number; result: Message }>;
  readonly #feedback: Struct<{ feedback: Message }>;
  readonly #awaitingReply = new RecentMap<number, GoalId>();
  readonly #awaitingResult = new RecentMap<number, GoalId>();
  readonly #ownGoals = new RecentMap<GoalId, true>();

  constructor(node: RosNode, server: string, type: string, emit: (event: RosEvent) => void) {
    const [pkg, , name] = splitType(type);
    const reliable = qos("reliable");
    const unread = qos("bestEffort", 1);
    this.#node = node;
    this.#server = server;
    this.#emit = emit;
    this.#handle = node.addon.actionCreateClient(
      node.handle,
      server,
      name,
      pkg,
      reliable,
      reliable,
      reliable,
      reliable,
      unread,
    );
    this.#goal = node.struct(`${type}_SendGoal_Request`);
    this.#reply = node.struct(`${type}_SendGoal_Response`);
    this.#resultRequest = node.struct(`${type}_GetResult_Request`);
    this.#result = node.struct(`${type}_GetResult_Response`);
    this.#feedback = node.struct(`${type}_FeedbackMessage`);
    node.wait("_actionClients", this.#handle, () => this.#takeOneOfEach());
  }

  isUp(): boolean {
    return this.#node.addon.actionServerIsAvailable(this.#node.handle, this.#handle);
  }

  sendGoal(goalId: GoalId, goal: Message): void {
    const request = this.#goal.pack({ goal_id: toUuid(goalId), goal });
    this.#awaitingReply.set(this.#node.addon.actionSendGoalRequest(this.#handle, request), goalId);
    this.#ownGoals.set(goalId, true);
  }

  requestResult(goalId: GoalId): void {
    const request = this.#resultRequest.pack({ goal_id: toUuid(goalId) });
    this.#awaitingResult.set(this.#node.addon.actionSendResultRequest(this.#handle, request), goalId);
  }

  #takeOneOfEach(): boolean {
    const { addon } = this.#node;
    const handle = this.#handle;
    const ready = handle.properties;
    // rcl subscribes every client to the statuses and its cancel replies. Left there, they would wake the executor for ever.
    if (ready?.isStatusReady) addon.actionTakeStatus(handle, this.#node.struct(STATUS_ARRAY).emptied());
    if (ready?.isCancelResponseReady) {
      addon.actionTakeCancelResponse(handle, this.#node.struct("action_msgs/srv/CancelGoal_Response").emptied());
    }
    const reply = ready?.isGoalResponseReady ? addon.actionTakeGoalResponse(handle, this.#reply.emptied()) : undefined;
    if (reply !== undefined) this.#onReply(this.#awaitingReply.take(reply));
    const feedback = ready?.isFeedbackReady && addon.actionTakeFeedback(handle, this.#feedback.emptied());
    if (feedback) this.#onFeedback();
    const result = ready?.isResultResponseReady
      ? addon.actionTakeResultResponse(handle, this.#result.emptied())
      : undefined;
    if (result !== undefined) this.#onResult(this.#awaitingResult.take(result));
    return reply !== undefined || feedback === true || result !== undefined;
  }

  #onReply(goalId: GoalId | undefined): void {
    if (goalId)
      this.#emit({ kind: "goalReply", server: this.#server, goalId, accepted: this.#reply.unpack().accepted });
  }

  #onFeedback(): void {
    // The struct begins with the id, so another client's feedback is never decoded.
    const goalId = this.#feedback.memory.toString("hex", 0, GOAL_ID_BYTES);
    if (!this.#ownGoals.has(goalId)) return;
    // A goal that still reports stays among the recent ones, however many follow it.
    this.#ownGoals.set(goalId, true);
    this.#emit({ kind: "feedback", server: this.#server, goalId, feedback: this.#feedback.unpack().feedback });
  }

  #onResult(goalId: GoalId | undefined): void {
    if (!goalId) return;
    const { status: code, result } = this.#result.unpack();
    const status = STATUSES[code] ?? "unknown";
    this.#emit({
      kind: "result",
      server: this.#server,
      goalId,
      status: isTerminal(status) ? status : "unknown",
      result,
    });
  }
}
