import {
  describeAttempt,
  describeFailure,
  describeGoal,
  describeTrouble,
  type LogLevel,
  type Observer,
  type RuntimeEvent,
} from "./events.js";

/** An endless Retry can fail fifty times a second, so only its first attempts are all told. */
const ATTEMPTS_TOLD = 10;
const LATER_ATTEMPTS_EVERY_S = 1;

/** An observer that puts events into words for a log. */
export function narrate(say: (level: LogLevel, message: string, event: RuntimeEvent) => void): Observer {
  /** The goals whose end is still to be told. */
  const inDoubt = new Set<string>();
  const newestGoals = new Map<string, string>();
  let waitingFor = "";
  let attemptToldS = -Infinity;

  function tell(event: RuntimeEvent): [LogLevel, string] | undefined {
    switch (event.kind) {
      case "log":
        return [event.level, event.message];
      case "tree":
        return ["info", `Loaded ${event.treeId} from ${event.file}`];
      case "status": {
        const before = waitingFor;
        waitingFor = event.status.waiting_for.join(", ");
        return waitingFor === "" || waitingFor === before ? undefined : ["info", `Waiting for ${waitingFor}`];
      }
      case "runStarted":
        return event.isRestored ? undefined : ["info", `Run ${event.run} started`];
      case "runRefused":
        return ["warn", `Refused the goal ${event.id}. ${event.reason.message}`];
      case "runTakenOver":
        return ["info", `The goal ${event.id} has taken over run ${event.run}`];
      case "runPaused":
        return ["info", `Run ${event.run} paused: ${describeFailure(event.reason)}`];
      case "runResumed":
        return ["info", `Run ${event.run} resumed`];
      case "runEnded": {
        const { outcome, reason, run } = event;
        const why = reason ? `: ${describeFailure(reason)}` : "";
        if (outcome === "error") return ["error", `Run ${run} ended in an error${why}`];
        return [outcome === "failed" ? "warn" : "info", `Run ${run} ${outcome}${why}`];
      }
      case "failure":
        return [event.isCondition ? "info" : "warn", `${event.node} failed: ${event.code}: ${event.message}`];
      case "attempt":
        if (event.attempt > ATTEMPTS_TOLD && Math.abs(event.stamp - attemptToldS) < LATER_ATTEMPTS_EVERY_S)
          return undefined;
        attemptToldS = event.stamp;
        return event.attempt > 1 ? ["info", `${event.node}: ${describeAttempt(event)}`] : undefined;
      case "goal":
        return tellOfGoal(event);
      default:
        return undefined;
    }
  }

  function tellOfGoal({ goal }: RuntimeEvent & { kind: "goal" }): [LogLevel, string] | undefined {
    if (goal.state === "queued") newestGoals.set(goal.node, goal.id);
    if (goal.state === "unconfirmed") {
      inDoubt.add(goal.id);
      return ["error", describeTrouble(goal)];
    }
    if (goal.state === "closed" && inDoubt.delete(goal.id)) {
      return ["info", `Confirmed that ${describeGoal(goal)} has ended (${goal.outcome})`];
    }
    // A goal that its leaf has replaced with a newer one, as FollowPath does every second, is no news.
    const isHalted =
      (goal.state === "withdrawn" || goal.state === "canceling") && newestGoals.get(goal.node) === goal.id;
    if (!isHalted || inDoubt.has(goal.id)) return undefined;
    inDoubt.add(goal.id);
    return ["info", `Cancelling ${describeGoal(goal)}`];
  }

  return (event) => {
    const line = tell(event);
    if (line) say(...line, event);
  };
}
