import { RecentMap } from "../ros/recent-map.js";
import type { Command, GoalId, GoalStatus, RosEvent } from "../ros/transport.js";
import { CancelSender } from "./cancel-sender.js";
import { canceledByTree, interrupted, lateAccept, leftover, notSendable, serverLost } from "./failure-reason.js";
import { type Goal, type GoalEvent, queuedGoal, transition } from "./goal.js";
import type { GoalIds } from "./goal-id.js";
import { type GoalRequest, type LedgerEntry, newLedgerEntry, type Ticket, type Verdict } from "./ledger-entry.js";
import { admit } from "./queue.js";
import type { ServerPresence } from "./server-presence.js";

const RESULT_RETRY_MS = 1000;
const RESULT_DEADLINE_MS = 5000;
/** A status can trail its result. Forgetting an ended goal too soon costs only a needless cancel. */
const ENDED_REMEMBERED = 256;
/** After a stall of our own, the answers that have piled up are read before any deadline counts. */
const STALL = { atLeastMs: 500, catchUpMs: 100 };

interface SavedLedger {
  readonly count: number;
  readonly entries: readonly LedgerEntry[];
  readonly ended: readonly GoalId[];
  readonly suspects: readonly (readonly [GoalId, string])[];
  readonly cancels: ReturnType<CancelSender["save"]>;
  readonly flushedMs: number;
  readonly caughtUpMs: number;
}

/**
 * Owns every goal from its request until its end is confirmed, which can be long after its leaf and tree are gone.
 * It reads no clock and does no I/O: events go in, and `flush` gives the commands to send.
 */
export class Ledger {
  readonly #ids: GoalIds;
  readonly #discovery: ServerPresence;
  readonly #onChange: (goal: Goal) => void;
  /** Open goals, and closed ones whose leaf still waits for the result. */
  readonly #entries = new Map<GoalId, LedgerEntry>();
  readonly #ended = new RecentMap<GoalId, true>(ENDED_REMEMBERED);
  /** Live goals under our name from another process, by server, while that process may still be alive. */
  readonly #suspects = new Map<GoalId, string>();
  readonly #cancels: CancelSender;
  #flushedMs = Infinity;
  #caughtUpMs = -Infinity;

  /** `onChange` hears of every change of a goal's state. */
  constructor(ids: GoalIds, discovery: ServerPresence, onChange: (goal: Goal) => void) {
    this.#ids = ids;
    this.#discovery = discovery;
    this.#onChange = onChange;
    this.#cancels = new CancelSender(discovery, ids.nobody);
  }

  /** Whether a goal under our name has been found that cannot be cancelled yet. See `flush`. */
  get hasSuspects(): boolean {
    return this.#suspects.size > 0;
  }

  get openGoals(): Goal[] {
    const open: Goal[] = [];
    for (const { goal } of this.#entries.values()) if (goal.state !== "closed") open.push(goal);
    return open;
  }

  /** Whether another client sent it, and neither this process nor an earlier one with its name. */
  isForeign(goalId: GoalId): boolean {
    return this.#ids.senderOf(goalId) === "other";
  }

  resourceOf(goalId: GoalId): string | undefined {
    return this.#entries.get(goalId)?.resource;
  }

  request({ node, server, resource, message, replaces, acceptTimeoutMs }: GoalRequest, nowMs: number): Ticket {
    const goal = queuedGoal(this.#ids.next(), node, server, nowMs, acceptTimeoutMs);
    return this.#add(goal, {
      resource,
      message,
      held: true,
      replaces: replaces && this.#entries.get(replaces.goal.id),
    });
  }

  /** Cancels a goal that another process has sent and can no longer look after. */
  takeOver({ id, node, server, accepted }: Pick<Goal, "id" | "node" | "server" | "accepted">, nowMs: number): void {
    const entry = this.#add({ ...queuedGoal(id, node, server, nowMs), state: "sent" }, { typed: false });
    if (accepted) this.#seenLive(id, server, nowMs);
    this.release(entry, nowMs);
  }

  /** Gives a goal up. If it may be running, its cancel is in the next flush. Releasing twice is harmless. */
  release(ticket: Ticket, nowMs: number): void {
    const entry = this.#entries.get(ticket.goal.id);
    if (entry === undefined) return;
    entry.held = false;
    this.#apply(entry, { kind: "released" }, nowMs);
  }

  /** Fails and releases what leaves hold on a server, but for goals that were asked for in this very tick. */
  cancelOn(server: string, by: string, nowMs: number): void {
    for (const entry of this.#entries.values()) {
      const { goal } = entry;
      if (goal.server !== server || goal.state === "closed" || (goal.state === "queued" && goal.sinceMs === nowMs))
        continue;
      this.#decide(entry, { status: "failed", trouble: canceledByTree(server, by) });
      this.release(entry, nowMs);
    }
  }

  releaseAll(nowMs: number): void {
    for (const entry of this.#entries.values()) this.release(entry, nowMs);
  }

  /** Cancels every goal, but still gives each leaf its verdict, since a goal can succeed while it is being cancelled. */
  interruptAll(nowMs: number): void {
    for (const entry of this.#entries.values()) {
      if (entry.goal.state === "queued") this.#decide(entry, { status: "failed", trouble: interrupted() });
      entry.isInterrupted = true;
      this.#apply(entry, { kind: "released" }, nowMs);
    }
  }

  /** A restart concerns only accepted goals: one that is still unanswered may have reached the new server. */
  loseServer(server: string, how: "left" | "restarted", nowMs: number): void {
    for (const entry of this.#entries.values()) {
      if (entry.goal.server !== server || (how === "restarted" && !entry.goal.accepted)) continue;
      this.#apply(entry, { kind: "serverLost", trouble: serverLost(server, how) }, nowMs);
    }
  }

  handle(event: RosEvent, nowMs: number): void {
    switch (event.kind) {
      case "goalReply":
        if (event.accepted) this.#seenLive(event.goalId, event.server, nowMs);
        else this.#applyTo(event.goalId, { kind: "rejected" }, nowMs);
        break;
      case "goalStatuses":
        for (const { goalId, status } of event.goals) this.#onStatus(goalId, event.server, status, nowMs);
        break;
      case "feedback":
        this.#onFeedback(event, nowMs);
        break;
      case "result":
        this.#onResult(event, nowMs);
        break;
      case "cancelReply":
        this.#onCancelReply(event, nowMs);
        break;
      case "sendFailed":
        if (event.command.kind !== "sendGoal") break;
        this.#applyTo(
          event.command.goalId,
          { kind: "notSent", trouble: notSendable(event.command.server, event.reason) },
          nowMs,
        );
        break;
    }
  }

  /**
   * The commands that are due, cancels first. Until `maySendGoals` says that no live node shares our name, no goal leaves
   * and no other process's goal is cancelled. A goal that was asked for at or after `heldFromMs` waits.
   */
  flush(nowMs: number, maySendGoals: boolean, heldFromMs = Infinity): Command[] {
    if (nowMs - this.#flushedMs >= STALL.atLeastMs) {
      this.#caughtUpMs = nowMs + STALL.catchUpMs;
      this.#cancels.wasNotListening(nowMs - this.#flushedMs, nowMs);
    }
    this.#flushedMs = nowMs;
    if (maySendGoals) this.#adoptSuspects(nowMs);
    if (this.#entries.size === 0) return [];
    if (nowMs >= this.#caughtUpMs) for (const entry of this.#entries.values()) this.#checkDeadlines(entry, nowMs);
    const commands = this.#cancels.dueCancels(this.#entries.values(), nowMs);
    for (const entry of this.#entries.values()) {
      if (entry.goal.state === "queued" && entry.goal.sinceMs >= heldFromMs) continue;
      if (entry.goal.state === "queued") commands.push(...this.#dueGoal(entry, maySendGoals, nowMs));
      else commands.push(...this.#dueResultRequest(entry, nowMs), ...this.#cancels.dueProbe(entry.goal, nowMs));
    }
    return commands;
  }

  /** For a checkpoint, when every goal has been released. */
  save(): SavedLedger {
    return {
      count: this.#ids.count,
      entries: Array.from(this.#entries.values(), (entry) => ({ ...entry, feedback: undefined, replaces: undefined })),
      ended: [...this.#ended.keys()],
      suspects: [...this.#suspects],
      cancels: this.#cancels.save(),
      flushedMs: this.#flushedMs,
      caughtUpMs: this.#caughtUpMs,
    };
  }

  restore({ count, entries, ended, suspects, cancels, flushedMs, caughtUpMs }: SavedLedger): void {
    this.#ids.count = count;
    for (const entry of entries) this.#entries.set(entry.goal.id, entry);
    for (const goalId of ended) this.#ended.set(goalId, true);
    for (const [goalId, server] of suspects) this.#suspects.set(goalId, server);
    this.#cancels.restore(cancels);
    this.#flushedMs = flushedMs;
    this.#caughtUpMs = caughtUpMs;
  }

  #add(goal: Goal, fields: Partial<LedgerEntry>): LedgerEntry {
    const entry = newLedgerEntry(goal, fields);
    this.#entries.set(goal.id, entry);
    this.#onChange(goal);
    return entry;
  }

  #applyTo(goalId: GoalId, event: GoalEvent, nowMs: number): void {
    const entry = this.#entries.get(goalId);
    if (entry !== undefined) this.#apply(entry, event, nowMs);
  }

  #apply(entry: LedgerEntry, event: GoalEvent, nowMs: number): void {
    const before = entry.goal.state;
    const [goal, effects] = transition(entry.goal, event, nowMs);
    entry.goal = goal;
    if (effects.includes("cancelNow")) entry.cancelDueMs = -Infinity;
    if (effects.includes("requestResult")) entry.resultDueMs = nowMs;
    else if (before === "active" && goal.state !== before) entry.resultDueMs = nowMs + RESULT_RETRY_MS;
    if (goal.trouble && (!entry.isInterrupted || goal.outcome === "rejected"))
      this.#decide(entry, { status: "failed", trouble: goal.trouble });
    if (goal.state !== before) {
      if (goal.state === "closed") this.#close(entry, nowMs);
      this.#onChange(goal);
    }
    if (entry.replaces && goal.state !== "queued" && goal.state !== "sent") {
      this.release(entry.replaces, nowMs);
      entry.replaces = undefined;
    }
    if (goal.state === "closed" && !entry.held) this.#entries.delete(goal.id);
  }

  #decide(entry: LedgerEntry, verdict: Verdict): void {
    if (entry.held) entry.verdict = verdict;
    entry.held = false;
  }

  #close(entry: LedgerEntry, nowMs: number): void {
    entry.endedMs = nowMs;
    entry.cancelDueMs = Infinity;
    // A terminal status can be the first that we hear of a goal, and its leaf still needs the result.
    entry.resultDueMs = entry.resultRequests === 0 ? nowMs : nowMs + RESULT_RETRY_MS;
    if (entry.goal.outcome !== "unknown") this.#ended.set(entry.goal.id, true);
  }

  #seenLive(goalId: GoalId, server: string, nowMs: number): void {
    if (!this.#entries.has(goalId) && !this.#ended.has(goalId)) {
      const sender = this.#ids.senderOf(goalId);
      if (sender === "sameName") this.#suspects.set(goalId, server);
      if (sender === "us") this.#adopt(goalId, server, false, nowMs);
    }
    this.#applyTo(goalId, { kind: "accepted", nextRequestId: this.#cancels.nextRequestId }, nowMs);
  }

  #adopt(goalId: GoalId, server: string, isLeftover: boolean, nowMs: number): void {
    const trouble = isLeftover ? leftover(server) : lateAccept(server);
    this.#add(
      { ...queuedGoal(goalId, "", server, nowMs), state: "unconfirmed", trouble },
      { holdsAll: true, typed: !isLeftover },
    );
  }

  #adoptSuspects(nowMs: number): void {
    for (const [goalId, server] of this.#suspects) {
      this.#suspects.delete(goalId);
      this.#adopt(goalId, server, true, nowMs);
      this.#seenLive(goalId, server, nowMs);
    }
  }

  #onStatus(goalId: GoalId, server: string, status: GoalStatus, nowMs: number): void {
    if (status === "succeeded" || status === "canceled" || status === "aborted") {
      this.#suspects.delete(goalId);
      this.#applyTo(goalId, { kind: "ended", status }, nowMs);
    } else if (status !== "unknown") {
      this.#seenLive(goalId, server, nowMs);
    }
  }

  #onFeedback({ goalId, server, feedback }: RosEvent & { kind: "feedback" }, nowMs: number): void {
    this.#cancels.line(server).heard(nowMs);
    const entry = this.#entries.get(goalId);
    if (entry === undefined) return;
    if (entry.held) entry.feedback = feedback;
    this.#seenLive(goalId, server, nowMs);
  }

  #onResult({ goalId, server, status, result }: RosEvent & { kind: "result" }, nowMs: number): void {
    const entry = this.#entries.get(goalId);
    if (entry === undefined) return;
    if (status === "unknown") {
      // Not proof of an end: rclcpp answers a goal before it registers it. A cancel settles the matter.
      this.#apply(entry, { kind: "serverLost", trouble: serverLost(server, "forgot") }, nowMs);
    } else {
      this.#decide(entry, { status, result });
      this.#apply(entry, { kind: "ended", status }, nowMs);
    }
  }

  #onCancelReply({ goalId, server, requestId, answer }: RosEvent & { kind: "cancelReply" }, nowMs: number): void {
    this.#cancels.line(server).answered(requestId, nowMs);
    if (!this.#entries.has(goalId)) return;
    if (answer === "unknown") {
      this.#applyTo(goalId, { kind: "denied", requestId, nextRequestId: this.#cancels.nextRequestId }, nowMs);
      return;
    }
    // "terminated" is no proof of an end either: rcl also says it of a goal that is still canceling.
    if (answer !== "rejected") this.#seenLive(goalId, server, nowMs);
    this.#applyTo(goalId, { kind: "cancelAnswered", answer: answer === "rejected" ? answer : "canceling" }, nowMs);
  }

  #checkDeadlines(entry: LedgerEntry, nowMs: number): void {
    const { server, state, firstTrustedRequestId } = entry.goal;
    if (state === "active" && this.#cancels.line(server).fellSilent(firstTrustedRequestId, nowMs)) {
      this.#apply(entry, { kind: "serverLost", trouble: serverLost(server, "silent") }, nowMs);
    }
    if (nowMs - entry.endedMs >= RESULT_DEADLINE_MS) {
      this.#decide(entry, { status: "failed", trouble: serverLost(server, "noResult") });
    }
    this.#apply(entry, { kind: "waited" }, nowMs);
  }

  #dueGoal(entry: LedgerEntry, maySendGoals: boolean, nowMs: number): Command[] {
    const decision = admit(entry, this.#entries.values(), { discovery: this.#discovery, maySendGoals, nowMs });
    if (decision === "wait") return [];
    const { goal, message = {} } = entry;
    entry.message = undefined;
    this.#apply(entry, decision === "send" ? { kind: "sent" } : { kind: "notSent", trouble: decision }, nowMs);
    return decision === "send" ? [{ kind: "sendGoal", server: goal.server, goalId: goal.id, goal: message }] : [];
  }

  /** A running goal's request simply stays open. Once the goal should be over, silence may mean a lost reply. */
  #dueResultRequest(entry: LedgerEntry, nowMs: number): Command[] {
    const { id, server, state } = entry.goal;
    const isOpen = state === "active" && entry.resultRequests > 0;
    if (isOpen || !entry.typed || nowMs < entry.resultDueMs || !this.#discovery.isUp(server)) return [];
    entry.resultDueMs = nowMs + RESULT_RETRY_MS * 2 ** entry.resultRequests++;
    return [{ kind: "requestResult", server, goalId: id }];
  }
}
