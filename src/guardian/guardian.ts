import type { Goal } from "../goals/goal.js";
import { GoalIds } from "../goals/goal-id.js";
import { Ledger } from "../goals/ledger.js";
import { ServerPresence } from "../goals/server-presence.js";
import { isTerminal } from "../ros/status-digest.js";
import { toStamp } from "../ros/time.js";
import type { GoalId, RosEvent, Transport } from "../ros/transport.js";
import { describeGoal, describeTrouble, type LogLevel } from "../runtime/events.js";
import { type GuardedGoal, type GuardianSettings, maxSilenceMs, type NodeReport } from "./protocol.js";

/** How long a guardian stays after its node's death, for a goal that does not end. Twice the ledger's longest wait. */
export const GIVE_UP_MS = 10_000;
const DIAGNOSTICS = { periodMs: 1000, type: "diagnostic_msgs/msg/DiagnosticArray", ok: 0, error: 2 } as const;

export interface GuardianOptions extends GuardianSettings {
  /** The guardian's own node. */
  readonly transport: Transport;
  readonly say: (level: LogLevel, message: string) => void;
  /** Called once, when nothing is left to do. */
  readonly onDone: () => void;
}

/**
 * Cancels the goals of a node that has died or is stuck, with a ledger of its own. Until then it only keeps cancel
 * clients open and leaves its transport unstarted, so it costs little and no flood can reach it.
 */
export class Guardian {
  readonly #options: GuardianOptions;
  readonly #presence: ServerPresence;
  readonly #ledger: Ledger;
  readonly #diagnosticsTopic: string;
  /** The node's open goals: those that are still the node's affair, and those that have been taken over. */
  readonly #watched = new Map<GoalId, GuardedGoal>();
  readonly #taken = new Set<GoalId>();
  #heardMs: number;
  #checkedMs = -Infinity;
  #diedMs: number | undefined;
  /** What has become of the node, until it is heard again. */
  #alarm: string | undefined;
  #isReportDue = false;
  #isStarted = false;
  #isDone = false;

  constructor(options: GuardianOptions) {
    const { transport, nodeName, processId } = options;
    this.#options = options;
    this.#heardMs = this.#nowMs;
    this.#presence = new ServerPresence(this.#heardMs);
    this.#ledger = new Ledger(new GoalIds(nodeName, processId), this.#presence, (goal) => this.#onChange(goal));
    this.#diagnosticsTopic = transport.resolve("/diagnostics");
    transport.open([{ kind: "publisher", name: this.#diagnosticsTopic, type: DIAGNOSTICS.type, latched: false }]);
  }

  get #nowMs(): number {
    return this.#options.transport.now().steadyMs;
  }

  hear(report: NodeReport): void {
    this.#heardMs = this.#nowMs;
    this.#isReportDue ||= this.#alarm !== undefined;
    this.#alarm = undefined;
    switch (report.kind) {
      case "heartbeat":
        break;
      case "server":
        this.#options.transport.send({ kind: "watchAction", server: report.server });
        break;
      case "goal":
        if (!this.#taken.has(report.goal.id)) this.#watched.set(report.goal.id, report.goal);
        break;
      case "ended":
        this.#watched.delete(report.id);
        this.#taken.delete(report.id);
        break;
      case "exit":
        this.#finish();
        break;
    }
  }

  /** The pipe from the node has closed, and all that was in it has been heard. */
  nodeDied(): void {
    if (this.#isDone) return;
    this.#diedMs = this.#nowMs;
    if (this.#watched.size === 0 && !this.#isStarted) this.#finish();
    else this.#takeOver("has died");
  }

  /**
   * Looks whether the node is stuck, and says in how many milliseconds to look again. The caller reads the pipe between
   * two calls. Silence counts only up to the call before, so a stall of the guardian's own is never blamed on the node.
   */
  checkSilence(): number {
    const { timeoutMs } = this.#options;
    const limitMs = this.#heardMs + maxSilenceMs(timeoutMs);
    const isStuck = this.#checkedMs >= limitMs;
    this.#checkedMs = this.#nowMs;
    if (!isStuck) return Math.max(1, limitMs - this.#checkedMs);
    if (this.#watched.size > 0 && !this.#isDone) this.#takeOver(`has been stuck for ${timeoutMs / 1000} s`);
    return timeoutMs;
  }

  #takeOver(what: string): void {
    const { transport, nodeName, say } = this.#options;
    const nowMs = this.#nowMs;
    const goals = [...this.#watched.values()];
    this.#watched.clear();
    this.#alarm = `${nodeName} ${what}`;
    this.#isReportDue = true;
    for (const goal of goals) {
      const { id, server } = goal;
      // The node saw the server, and the first cancel must not wait for an unstarted transport to say so.
      if (!this.#presence.wasSeen(server))
        this.#presence.update({ kind: "server", server, up: true, instances: [] }, nowMs);
      this.#taken.add(id);
      this.#ledger.takeOver(goal, nowMs);
    }
    this.#sendCancels();
    for (const goal of goals) say("error", `${this.#alarm}, so its guardian is cancelling ${describeGoal(goal)}.`);
    if (!this.#isStarted) transport.start(DIAGNOSTICS.periodMs, (event) => this.#step(event));
    this.#isStarted = true;
    this.#step({ kind: "watchdog" });
  }

  #step(event: RosEvent): void {
    if (this.#isDone) return;
    const nowMs = this.#nowMs;
    if (event.kind === "server") {
      const loss = this.#presence.update(event, nowMs);
      if (loss) this.#ledger.loseServer(event.server, loss, nowMs);
    } else if (event.kind === "goalStatuses") {
      for (const { goalId, status } of event.goals) if (isTerminal(status)) this.#watched.delete(goalId);
      // The ledger would take any other goal under the node's name for a leftover, even a successor's.
      this.#ledger.handle({ ...event, goals: event.goals.filter(({ goalId }) => this.#taken.has(goalId)) }, nowMs);
    } else {
      this.#ledger.handle(event, nowMs);
    }
    this.#sendCancels();
    if (this.#isReportDue || (event.kind === "tick" && this.#alarm)) this.#publishDiagnostics();

    const open = this.#ledger.openGoals;
    if (this.#diedMs === undefined || (open.length > 0 && nowMs - this.#diedMs < GIVE_UP_MS)) return;
    for (const goal of open) {
      this.#options.say(
        "error",
        `The guardian gives up on ${describeGoal(goal)}. It may still be running: check the robot.`,
      );
    }
    this.#finish();
  }

  #sendCancels(): void {
    for (const command of this.#ledger.flush(this.#nowMs, false)) {
      if (command.kind === "cancelGoal") this.#options.transport.send(command);
    }
  }

  #onChange(goal: Goal): void {
    const { say } = this.#options;
    this.#isReportDue = true;
    if (goal.state === "unconfirmed") say("error", describeTrouble(goal));
    if (goal.state === "closed")
      say("info", `The guardian confirms that ${describeGoal(goal)} has ended (${goal.outcome})`);
  }

  #publishDiagnostics(): void {
    const { transport, nodeName } = this.#options;
    const goals = this.#ledger.openGoals.map((goal) =>
      goal.state === "unconfirmed" ? describeTrouble(goal) : `Cancelling ${describeGoal(goal)}.`,
    );
    const status = {
      name: `${nodeName.slice(1)}: guardian`,
      hardware_id: nodeName,
      level: this.#alarm ? DIAGNOSTICS.error : DIAGNOSTICS.ok,
      message: this.#alarm ? `${this.#alarm}. ${goals.join(" ") || "Its goals have ended."}` : "The node runs again.",
      values: [],
    };
    const stamp = toStamp(Number(transport.now().rosNs) / 1e9);
    this.#isReportDue = false;
    transport.send({
      kind: "publish",
      topic: this.#diagnosticsTopic,
      message: { header: { stamp }, status: [status] },
    });
  }

  #finish(): void {
    this.#isDone = true;
    this.#options.onDone();
  }
}
