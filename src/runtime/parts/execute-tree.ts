import type { GoalId, RosEvent, TerminalStatus } from "../../ros/transport.js";
import { Drain, type DrainResult, drainedResult } from "../drain.js";
import { parseJsonObject } from "../json-topic.js";
import { LoadError } from "../load-error.js";
import type { Core, Part } from "../part.js";
import type { RunEnding } from "../run.js";

const TYPE = "btcpp_ros2_interfaces/action/ExecuteTree";
/** `NodeStatus`'s IDLE, SUCCESS and FAILURE. */
const NODE_STATUS = { stopped: 0, succeeded: 2, failed: 3, error: 3 } as const;

interface Execution {
  isCanceling: boolean;
  ending?: RunEnding & { readonly drain: Drain };
}

/** `~/execute`, for BehaviorTree.ROS2's clients, where its interfaces are installed. The goal's id is the run's. */
export function executeTree(core: Core): Part {
  const { link, runs } = core;
  if (link.describe(`${TYPE}_Goal`) === undefined) return {};
  const action = link.open({ kind: "actionServer", type: TYPE, name: "~/execute" });
  const executions = new Map<GoalId, Execution>();
  let feedback: string | undefined;

  link.checkpoint(
    "executions",
    () =>
      Array.from(executions, ([goalId, { isCanceling, ending }]) => ({
        goalId,
        isCanceling,
        ending: ending && { ...ending, drain: ending.drain.save() },
      })),
    (saved) => {
      for (const { goalId, isCanceling, ending } of saved) {
        const ended = ending && { ending: { ...ending, drain: Drain.restore(core, ending.drain) } };
        executions.set(goalId, { isCanceling, ...ended });
      }
    },
  );

  function finish(goalId: GoalId, status: TerminalStatus, nodeStatus: number, message: string): void {
    executions.delete(goalId);
    const result = { node_status: { status: nodeStatus }, return_message: message };
    link.send({ kind: "finishGoal", goalId, status, result });
  }

  function begin({ goalId, goal }: RosEvent & { kind: "goalRequested" }): void {
    link.send({ kind: "acceptGoal", goalId, accepted: !core.isExiting });
    if (core.isExiting) return;
    const payload = String(goal.payload ?? "");
    const json = parseJsonObject({ data: payload });
    try {
      const tree = goal.target_tree ? runs.main.sibling(String(goal.target_tree)) : undefined;
      runs.start({ id: goalId, tree, values: Object.entries({ payload, ...(typeof json === "object" && json) }) });
      executions.set(goalId, { isCanceling: false });
    } catch (error) {
      if (!(error instanceof LoadError)) throw error;
      // Accepted and aborted, because a rejection cannot say why.
      finish(goalId, "aborted", NODE_STATUS.stopped, error.message);
    }
  }

  function conclude(goalId: GoalId, { outcome, reason }: RunEnding, isCanceling: boolean, drained: DrainResult): void {
    const { status, message } = drainedResult(
      drained,
      outcome === "succeeded" ? outcome : outcome === "stopped" && isCanceling ? "canceled" : "aborted",
      reason ? [reason.node, reason.code, reason.message].filter(Boolean).join(": ") : "The tree succeeded.",
    );
    finish(goalId, status, NODE_STATUS[outcome], message);
  }

  return {
    handle(event) {
      if (event.kind === "goalRequested" && event.action === action) begin(event);
      const cancelled = event.kind === "cancelRequested" && executions.get(event.goalId);
      if (!cancelled) return;
      cancelled.isCanceling = true;
      if (cancelled.ending !== undefined) return;
      runs.stop("STOPPED", `The goal on ${action} was cancelled.`);
      runs.isHeld = true;
    },
    observe(event) {
      const execution = executions.get(String(event.run));
      if (execution && event.kind === "runEnded") execution.ending ??= { ...event, drain: new Drain(core, "reported") };
      if (execution && event.kind === "status") {
        const { state, running, waiting_for: waitingFor } = event.status;
        feedback = [state, [...waitingFor, ...running].join(", ")].filter(Boolean).join(": ");
      }
    },
    flush(isLast) {
      for (const [goalId, { ending, isCanceling }] of executions) {
        if (runs.id === goalId && feedback)
          link.send({ kind: "sendFeedback", goalId, feedback: { message: feedback } });
        // The result waits for the run's cancels, so that a client which hears it knows that the robot has stopped.
        const drained = ending?.drain.poll(isLast);
        if (ending && drained) conclude(goalId, ending, isCanceling, drained);
        // Its run is paused in the state file, but a goal cannot outlive its server.
        const left = isLast && !ending && new Drain(core, "reported").poll(true);
        if (left) conclude(goalId, { outcome: "stopped", reason: runs.status.reason }, false, left);
      }
      feedback = undefined;
    },
  };
}
