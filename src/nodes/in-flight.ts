import type { Ticket } from "../goals/ledger-entry.js";
import type { Call } from "../goals/service-calls.js";

/** The goals and calls that a leaf had under way when its run was paused. */
export class InFlight {
  readonly #calls: readonly Call[];
  readonly #tickets: readonly Ticket[];
  /** The goals that the pause cancels, as against those that had ended by themselves. */
  readonly #cancelled: readonly Ticket[];

  constructor(tickets: Iterable<Ticket>, calls: Iterable<Call>) {
    this.#calls = [...calls];
    this.#tickets = [...tickets];
    this.#cancelled = this.#tickets.filter(({ goal, verdict }) => goal.state !== "closed" && verdict === undefined);
  }

  /** Whether a request has left, and has had no answer. It cannot be taken back. Beside a goal, the goal decides. */
  get awaitsCall(): boolean {
    return this.#cancelled.length === 0 && this.#calls.some((call) => call.sentMs !== undefined && !isAnswered(call));
  }

  get awaitsGoal(): boolean {
    return this.#tickets.some((ticket) => ticket.verdict === undefined && !this.#wasCutShort(ticket));
  }

  /** Whether a request has not left, and now must not. */
  get hasUnsentCall(): boolean {
    return this.#calls.some((call) => call.sentMs === undefined && !isAnswered(call));
  }

  /** Once nothing is awaited: whether there was work, and it has come to its end in spite of the pause. */
  get isComplete(): boolean {
    const hadWork = this.#calls.length + this.#tickets.length > 0;
    return hadWork && !this.#tickets.some((ticket) => this.#wasCutShort(ticket));
  }

  /** Many servers abort a goal that they are asked to cancel, so only a success counts. */
  #wasCutShort(ticket: Ticket): boolean {
    const { state, outcome } = ticket.goal;
    return this.#cancelled.includes(ticket) && state === "closed" && outcome !== "succeeded";
  }
}

function isAnswered({ response, trouble }: Call): boolean {
  return response !== undefined || trouble !== undefined;
}
