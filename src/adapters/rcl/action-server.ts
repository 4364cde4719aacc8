import type { Message } from "../../ros/message.js";
import { RecentMap } from "../../ros/recent-map.js";
import type { GoalId, RosEvent, TerminalStatus } from "../../ros/transport.js";
import { type CancelResponse, GOAL_ID_BYTES, STATUSES, toGoalId, toUuid, type Uuid } from "./action-wire.js";
import { writeCdr } from "./cdr-writer.js";
import { qos } from "./qos.js";
import type { Addon, Handle } from "./rclnodejs.js";
import type { RosNode } from "./ros-node.js";
import { nsToStamp } from "./ros-time.js";
import { type Struct, splitType } from "./struct.js";

/** As Nav2's navigator. Jazzy counts it from the accept, so rcl's 10 s would drop a long goal's result at once. */
const KEEP_RESULTS_SEC = 900;
/** The events of rcl's goal state machine. */
const EVENTS = { executing: 0, canceling: 1, succeeded: 2, aborted: 3, canceled: 4 } as const;
/** `action_msgs/GoalInfo` in C: the id, then a stamp. */
const GOAL_INFO_BYTES = 24;

interface Goal {
  /** rcl's server points into it, so it is kept until the goal expires. */
  readonly handle: Handle;
  readonly awaitingResult: Handle[];
  canceling: boolean;
  /** The response to a request for its result, as CDR. */
  outcome?: Buffer;
}

/** Serves an action. A goal is answered and finished by later commands; a cancel is always accepted. */
export class ActionServer {
  readonly #node: RosNode;
  readonly #action: string;
  readonly #emit: (event: RosEvent) => void;
  readonly #clock: Handle;
  readonly #handle: Handle;
  readonly #goal: Struct<{ goal_id: Uuid; goal: Message }>;
  readonly #reply: Struct;
  readonly #resultRequest: Struct<{ goal_id: Uuid }>;
  readonly #result: Struct;
  readonly #feedback: Struct;
  readonly #cancelRequest: Struct;
  readonly #cancelResponse: Struct<CancelResponse>;
  readonly #requested = new RecentMap<GoalId, Handle>();
  readonly #goals = new Map<GoalId, Goal>();

  constructor(node: RosNode, clock: Handle, action: string, type: string, emit: (event: RosEvent) => void) {
    const [pkg, , name] = splitType(type);
    const reliable = qos("reliable");
    const profiles = [reliable, reliable, reliable, reliable, qos("latched", 1)] as const;
    this.#node = node;
    this.#action = action;
    this.#emit = emit;
    this.#clock = clock;
    this.#handle = node.addon.actionCreateServer(node.handle, clock, action, name, pkg, ...profiles, KEEP_RESULTS_SEC);
    this.#goal = node.struct(`${type}_SendGoal_Request`);
    this.#reply = node.struct(`${type}_SendGoal_Response`);
    this.#resultRequest = node.struct(`${type}_GetResult_Request`);
    this.#result = node.struct(`${type}_GetResult_Response`);
    this.#feedback = node.struct(`${type}_FeedbackMessage`);
    this.#cancelRequest = node.struct("action_msgs/srv/CancelGoal_Request");
    this.#cancelResponse = node.struct("action_msgs/srv/CancelGoal_Response");
    node.wait("_actionServers", this.#handle, () => this.#takeOneOfEach());
  }

  holds(goalId: GoalId): boolean {
    return this.#requested.has(goalId) || this.#goals.has(goalId);
  }

  answer(goalId: GoalId, accepted: boolean): void {
    const { addon } = this.#node;
    const header = this.#requested.take(goalId);
    if (!header) throw new Error(`goal ${goalId} awaits no answer`);
    if (accepted) {
      const info = this.#node.struct("action_msgs/msg/GoalInfo").pack({ goal_id: toUuid(goalId) });
      const handle = addon.actionAcceptNewGoal(this.#handle, info);
      this.#goals.set(goalId, { handle, awaitingResult: [], canceling: false });
      addon.actionUpdateGoalState(handle, EVENTS.executing);
    }
    this.#sendReply(header, accepted);
    if (accepted) addon.actionPublishStatus(this.#handle);
  }

  sendFeedback(goalId: GoalId, feedback: Message): void {
    this.#running(goalId);
    this.#node.addon.actionPublishFeedback(this.#handle, this.#feedback.pack({ goal_id: toUuid(goalId), feedback }));
  }

  finish(goalId: GoalId, status: TerminalStatus, result: Message): void {
    const { addon } = this.#node;
    const goal = this.#running(goalId);
    const outcome = writeCdr(this.#result.schema, { status: STATUSES.indexOf(status), result });
    // rcl reaches `canceled` only through `canceling`.
    if (status === "canceled" && !goal.canceling) addon.actionUpdateGoalState(goal.handle, EVENTS.canceling);
    addon.actionUpdateGoalState(goal.handle, EVENTS[status]);
    goal.outcome = outcome;
    for (const header of goal.awaitingResult.splice(0))
      this.#respond("actionSendResultResponse", header, this.#result, outcome);
    addon.actionPublishStatus(this.#handle);
    addon.actionNotifyGoalDone(this.#handle);
  }

  #running(goalId: GoalId): Goal {
    const goal = this.#goals.get(goalId);
    if (!goal || goal.outcome) throw new Error(`goal ${goalId} is not running`);
    return goal;
  }

  #takeOneOfEach(): boolean {
    const { addon } = this.#node;
    const goal = addon.actionTakeGoalRequest(this.#handle, this.#goal.emptied());
    if (goal) this.#onGoal(goal);
    const cancel = addon.actionTakeCancelRequest(this.#handle, this.#cancelRequest.emptied());
    if (cancel) this.#onCancel(cancel);
    const result = addon.actionTakeResultRequest(this.#handle, this.#resultRequest.emptied());
    if (result) this.#onResultRequest(result);
    if (this.#handle.properties?.isGoalExpired) this.#expire();
    return (goal ?? cancel ?? result) !== undefined;
  }

  #onGoal(header: Handle): void {
    const { goal_id, goal } = this.#goal.unpack();
    const goalId = toGoalId(goal_id);
    if (this.holds(goalId)) {
      this.#sendReply(header, false);
      return;
    }
    this.#requested.set(goalId, header);
    this.#emit({ kind: "goalRequested", action: this.#action, goalId, goal });
  }

  #onCancel(header: Handle): void {
    const { addon } = this.#node;
    // Not the shared struct: rcl points this one at memory of its own.
    const response = Buffer.alloc(this.#cancelResponse.memory.length);
    const owner = addon.actionProcessCancelRequest(this.#handle, this.#cancelRequest.memory, response);
    const goalIds = this.#cancelResponse.unpack(response).goals_canceling.map(({ goal_id }) => toGoalId(goal_id));
    for (const goal of goalIds.map((goalId) => this.#running(goalId))) {
      addon.actionUpdateGoalState(goal.handle, EVENTS.canceling);
      goal.canceling = true;
    }
    this.#respond("actionSendCancelResponse", header, this.#cancelResponse, this.#cancelResponse.toCdr(response));
    owner.release();
    if (goalIds.length > 0) addon.actionPublishStatus(this.#handle);
    for (const goalId of goalIds) this.#emit({ kind: "cancelRequested", action: this.#action, goalId });
  }

  #onResultRequest(header: Handle): void {
    const goal = this.#goals.get(toGoalId(this.#resultRequest.unpack().goal_id));
    if (goal && !goal.outcome) goal.awaitingResult.push(header);
    else
      this.#respond(
        "actionSendResultResponse",
        header,
        this.#result,
        goal?.outcome ?? writeCdr(this.#result.schema, {}),
      );
  }

  #expire(): void {
    const capacity = Math.max(this.#goals.size, 1);
    const expired = Buffer.alloc(capacity * GOAL_INFO_BYTES);
    const count = this.#node.addon.actionExpireGoals(this.#handle, capacity, expired);
    for (let at = 0; at < count * GOAL_INFO_BYTES; at += GOAL_INFO_BYTES) {
      this.#goals.delete(expired.toString("hex", at, at + GOAL_ID_BYTES));
    }
  }

  #sendReply(header: Handle, accepted: boolean): void {
    const stamp = nsToStamp(this.#node.addon.clockGetNow(this.#clock));
    this.#respond("actionSendGoalResponse", header, this.#reply, writeCdr(this.#reply.schema, { accepted, stamp }));
  }

  /** A reply that never leaves was for a client that has gone, which changes nothing about its goal. */
  #respond(
    send: keyof Addon & `actionSend${string}Response`,
    header: Handle,
    struct: Struct<unknown>,
    cdr: Buffer,
  ): void {
    this.#node.replies.send(() => this.#node.addon[send](this.#handle, header, struct.load(cdr)));
  }
}
