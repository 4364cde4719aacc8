import type { Goal } from "../../goals/goal.js";
import type { GoalId, TerminalStatus } from "../../ros/transport.js";
import { describeGoal } from "../../runtime/events.js";
import type { Core } from "../../runtime/part.js";
import { installedFields } from "./installed-fields.js";

export interface Result {
  readonly goalId: GoalId;
  /** The action's ROS type. */
  readonly type: string;
  readonly status: TerminalStatus;
  readonly code: number;
  readonly message: string;
}

/** Holds each result back until its run's cancels are confirmed, so that a client which hears it knows of the stop. */
export class Results {
  readonly #core: Core;
  /** Each with the goals of the ledger that it waits for. */
  readonly #held = new Map<Result, ReadonlySet<GoalId>>();

  constructor(core: Core) {
    this.#core = core;
  }

  /** For a goal that leaves nothing behind. */
  send({ goalId, type, status, code, message }: Result): void {
    const { link } = this.#core;
    const result = installedFields(link.describe(`${type}_Result`), { error_code: code, error_msg: message });
    link.send({ kind: "finishGoal", goalId, status, result });
  }

  /** Call it as the run ends. */
  sendOnceStopped(result: Result): void {
    this.#held.set(result, new Set(this.#core.link.ledger.openGoals.map(({ id }) => id)));
  }

  flush(isLast: boolean): void {
    for (const [result, ids] of this.#held) {
      const open = this.#core.link.ledger.openGoals.filter(({ id }) => ids.has(id));
      if (!isLast && open.some(({ state }) => state !== "unconfirmed")) continue;
      this.#held.delete(result);
      this.send(withUnconfirmed(result, open));
    }
  }
}

/** `canceled` would promise that the robot has stopped. */
function withUnconfirmed(result: Result, open: readonly Goal[]): Result {
  if (open.length === 0) return result;
  const doubts = open.map((goal) => `The end of ${describeGoal(goal)} is unconfirmed.`);
  const status = result.status === "canceled" ? "aborted" : result.status;
  return { ...result, status, message: [result.message, ...doubts].join(" ").trim() };
}
