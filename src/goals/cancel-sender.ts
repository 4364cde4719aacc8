import type { Command, GoalId } from "../ros/transport.js";
import { CancelLine, type SavedLine } from "./cancel-line.js";
import { type Goal, isUnwanted } from "./goal.js";
import type { LedgerEntry } from "./ledger-entry.js";
import type { ServerPresence } from "./server-presence.js";

const CANCEL_PERIOD_MS = 250;

/** Numbers and paces every request to a cancel service: cancels, their repeats, and probes. */
export class CancelSender {
  nextRequestId = 0;
  readonly #discovery: ServerPresence;
  readonly #nobody: GoalId;
  readonly #lines = new Map<string, CancelLine>();

  /** `nobody` is the id that probes cancel. */
  constructor(discovery: ServerPresence, nobody: GoalId) {
    this.#discovery = discovery;
    this.#nobody = nobody;
  }

  line(server: string): CancelLine {
    const line = this.#lines.get(server) ?? new CancelLine();
    this.#lines.set(server, line);
    return line;
  }

  save(): { nextRequestId: number; lines: [string, SavedLine][] } {
    return { nextRequestId: this.nextRequestId, lines: Array.from(this.#lines, ([name, line]) => [name, line.save()]) };
  }

  restore({ nextRequestId, lines }: ReturnType<CancelSender["save"]>): void {
    this.nextRequestId = nextRequestId;
    for (const [server, line] of lines) this.line(server).restore(line);
  }

  /** Silence counts only over time in which we were listening. */
  wasNotListening(forMs: number, nowMs: number): void {
    for (const line of this.#lines.values()) line.excuseSilence(forMs, nowMs);
  }

  /** Longest overdue first, which puts first cancels ahead, and gives every goal its turn on a crowded service. */
  dueCancels(entries: Iterable<LedgerEntry>, nowMs: number): Command[] {
    const due = [...entries].filter(({ goal, cancelDueMs }) => isUnwanted(goal) && cancelDueMs <= nowMs);
    return due
      .sort((a, b) => Number(a.cancelDueMs > b.cancelDueMs) - Number(a.cancelDueMs < b.cancelDueMs))
      .flatMap((entry) => {
        const commands = this.#send(entry.goal.server, entry.goal.id, entry.cancelDueMs === -Infinity, nowMs);
        if (commands.length > 0) entry.cancelDueMs = nowMs + CANCEL_PERIOD_MS;
        return commands;
      });
  }

  /** Asks whether an active goal's server is alive, if it is time to. */
  dueProbe({ server, state, sinceMs, firstTrustedRequestId }: Goal, nowMs: number): Command[] {
    const isDue = state === "active" && this.line(server).needsProbe(sinceMs, firstTrustedRequestId, nowMs);
    return isDue ? this.#send(server, this.#nobody, false, nowMs) : [];
  }

  #send(server: string, goalId: GoalId, urgent: boolean, nowMs: number): Command[] {
    const line = this.line(server);
    if (!this.#discovery.isUp(server) || !line.hasRoom(urgent, nowMs)) return [];
    const requestId = this.nextRequestId++;
    line.sent(requestId, nowMs);
    return [{ kind: "cancelGoal", server, goalId, requestId }];
  }
}
