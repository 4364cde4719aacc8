import type { Message } from "../../ros/message.js";
import type { GoalId, TerminalStatus } from "../../ros/transport.js";
import { Drain, drainedResult } from "../../runtime/drain.js";
import type { Core } from "../../runtime/part.js";
import { installedFields } from "../releases.js";

export interface Result {
  readonly goalId: GoalId;
  /** The action's ROS type. */
  readonly type: string;
  readonly status: TerminalStatus;
  readonly code: number;
  readonly message: string;
  /** Those that only some actions have. */
  readonly fields?: Message;
}

/** Holds each result back until its run's cancels are confirmed, so that a client which hears it knows of the stop. */
export class Results {
  readonly #core: Core;
  readonly #held = new Map<Result, Drain>();

  constructor(core: Core) {
    this.#core = core;
    core.link.checkpoint(
      "navigator results",
      () => Array.from(this.#held, ([result, drain]) => ({ result, drain: drain.save() })),
      (saved) => {
        for (const { result, drain } of saved) this.#held.set(result, Drain.restore(core, drain));
      },
    );
  }

  /** For a goal that leaves nothing behind. */
  send({ goalId, type, status, code, message, fields }: Result): void {
    const { link } = this.#core;
    const result = installedFields(link, `${type}_Result`, { error_code: code, error_msg: message, ...fields });
    link.send({ kind: "finishGoal", goalId, status, result });
  }

  /** Call it as the run ends. */
  sendOnceStopped(result: Result): void {
    this.#held.set(result, new Drain(this.#core, "reported"));
  }

  flush(isLast: boolean): void {
    for (const [result, drain] of this.#held) {
      const drained = drain.poll(isLast);
      if (drained === undefined) continue;
      this.#held.delete(result);
      this.send({ ...result, ...drainedResult(drained, result.status, result.message) });
    }
  }
}
