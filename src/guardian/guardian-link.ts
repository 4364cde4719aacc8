import type { Command, GoalId, RosEvent, Transport } from "../ros/transport.js";
import type { GoalSummary, LogLevel } from "../runtime/events.js";
import type { PartFactory } from "../runtime/part.js";
import { type GuardedGoal, heartbeatPeriodMs, maxSilenceMs, type NodeReport } from "./protocol.js";

/** How long a guardian may leave heartbeats unanswered: a new one has to load ROS first, maybe on a busy computer. */
const PATIENCE_MS = { starting: 30_000, running: 5000 };
/** With no goal open, a heartbeat only shows that the guardian still answers. */
const IDLE_HEARTBEAT_MS = 1000;
/** A step this far into the period carries the heartbeat, which then needs no wake-up of its own. */
const EARLY_SHARE = 0.75;
/** The wait doubles for each guardian in a row that never answered. */
const RESTART_MS = { first: 250, longest: 30_000 };

/** A guardian, as its node sees it. */
export interface GuardianProcess {
  /** The report is on its way, even if the node dies, before this returns. */
  send(report: NodeReport): void;
  kill(): void;
}

export interface GuardianLinkOptions {
  readonly transport: Transport;
  readonly timeoutMs: number;
  /** Neither callback may be called before this returns. */
  readonly startGuardian: (onAnswer: () => void, onExit: (how: string) => void) => GuardianProcess;
  /** The node was stuck for so long that its guardian may have acted. It hears this before any other input. */
  readonly onStall: (stalledMs: number) => void;
  readonly say: (level: LogLevel, message: string) => void;
}

/** The node's side: it keeps a guardian alive and informed, and notices its own stalls. */
export class GuardianLink {
  /** For the runtime, in place of the one that was given. */
  readonly transport: Transport;
  readonly #options: GuardianLinkOptions;
  readonly #servers = new Set<string>();
  readonly #goals = new Map<GoalId, GuardedGoal>();
  /** Goals that a step asked for after it had stalled. */
  readonly #heldBack: Command[] = [];
  #guardian: { readonly process: GuardianProcess; hasAnswered: boolean; unansweredMs: number } | undefined;
  #restartWaitMs = RESTART_MS.first;
  #restartMs = -Infinity;
  #heartbeatMs: number;
  #stalledMs: number | undefined;

  constructor(options: GuardianLinkOptions) {
    const { transport } = options;
    this.#options = options;
    this.#heartbeatMs = this.#nowMs;
    this.transport = {
      nodeName: transport.nodeName,
      resolve: (name) => transport.resolve(name),
      describe: (type) => transport.describe(type),
      open: (endpoints) => {
        transport.open(endpoints);
        for (const { kind, name } of endpoints) if (kind === "actionClient") this.#addServer(name);
      },
      start: (tickPeriodMs, deliver) => transport.start(tickPeriodMs, (event) => this.#deliver(event, deliver)),
      send: (command) => {
        if (command.kind === "sendGoal" && this.#stalledMs !== undefined) this.#heldBack.push(command);
        else transport.send(command);
      },
      abandon: (requestId) => transport.abandon?.(requestId),
      pace: (pace) => {
        // Heartbeats leave with steps.
        const dueInMs = Math.max(0, this.#heartbeatMs + this.#periodMs - this.#nowMs);
        transport.pace({ ...pace, watchdogInMs: Math.min(pace.watchdogInMs, dueInMs) });
      },
      hasSubscribers: (topic) => transport.hasSubscribers(topic),
      now: () => transport.now(),
      close: () => transport.close(),
    };
    this.#startGuardian();
  }

  /** A part hears of a goal as it is marked `sent`, which is before it leaves. An observer would hear too late. */
  readonly part: PartFactory = () => ({
    observe: (event) => {
      if (event.kind === "goal" && event.goal.state !== "queued") this.#onGoal(event.goal);
    },
  });

  /** Tells the guardian that its job is over, and starts no other. */
  dismiss(): void {
    if (this.#guardian?.hasAnswered) this.#guardian.process.send({ kind: "exit" });
    else this.#guardian?.process.kill();
    this.#guardian = undefined;
    this.#restartMs = Infinity;
  }

  get #nowMs(): number {
    return this.#options.transport.now().steadyMs;
  }

  get #periodMs(): number {
    return this.#goals.size > 0 ? heartbeatPeriodMs(this.#options.timeoutMs) : IDLE_HEARTBEAT_MS;
  }

  #deliver(event: RosEvent, deliver: (event: RosEvent) => void): void {
    this.#heartbeat(this.#periodMs);
    if (this.#guardian === undefined && this.#nowMs >= this.#restartMs) this.#startGuardian();
    const stalledMs = this.#stalledMs;
    if (stalledMs !== undefined) {
      const heldBack = this.#heldBack.splice(0);
      this.#stalledMs = undefined;
      this.#options.onStall(stalledMs);
      for (const command of heldBack) deliver({ kind: "sendFailed", command, reason: "the node had stalled" });
    }
    deliver(event);
  }

  /** The node times its own silence, since word from the guardian could come after news of the cancel. */
  #heartbeat(periodMs: number): void {
    const { timeoutMs } = this.#options;
    const beforeMs = this.#nowMs;
    if (beforeMs - this.#heartbeatMs < periodMs * EARLY_SHARE) return;
    const guardian = this.#guardian;
    guardian?.process.send({ kind: "heartbeat" });
    // From before the last heartbeat until after this one: never less than the silence that the guardian saw.
    const silentMs = this.#nowMs - this.#heartbeatMs;
    this.#heartbeatMs = beforeMs;
    if (silentMs >= maxSilenceMs(timeoutMs) && this.#goals.size > 0) this.#stalledMs = silentMs;
    if (guardian === undefined) return;
    // At most a period counts, so that a stall of the node's own does not read as the guardian's.
    guardian.unansweredMs += Math.min(silentMs, periodMs);
    const patienceMs = guardian.hasAnswered ? PATIENCE_MS.running : PATIENCE_MS.starting;
    if (guardian.unansweredMs <= patienceMs) return;
    guardian.process.kill();
    this.#loseGuardian("has stopped answering");
  }

  #addServer(server: string): void {
    if (this.#servers.has(server)) return;
    this.#servers.add(server);
    this.#guardian?.process.send({ kind: "server", server });
  }

  #onGoal({ id, node, server, state }: GoalSummary): void {
    this.#heartbeat(heartbeatPeriodMs(this.#options.timeoutMs));
    if (state === "closed") {
      if (this.#goals.delete(id)) this.#guardian?.process.send({ kind: "ended", id });
      return;
    }
    const known = this.#goals.get(id);
    // A goal with no leaf was found running on its server.
    const goal = { id, node, server, accepted: state === "active" || state === "canceling" || node === "" };
    if (known && (known.accepted || !goal.accepted)) return;
    this.#addServer(server);
    this.#goals.set(id, goal);
    this.#guardian?.process.send({ kind: "goal", goal });
  }

  #startGuardian(): void {
    const guardian = {
      hasAnswered: false,
      unansweredMs: 0,
      process: this.#options.startGuardian(
        () => {
          Object.assign(guardian, { hasAnswered: true, unansweredMs: 0 });
          this.#restartWaitMs = RESTART_MS.first;
        },
        (how): void => {
          if (this.#guardian === guardian) this.#loseGuardian(`has exited (${how})`);
        },
      ),
    };
    this.#guardian = guardian;
    for (const server of this.#servers) guardian.process.send({ kind: "server", server });
    for (const goal of this.#goals.values()) guardian.process.send({ kind: "goal", goal });
  }

  #loseGuardian(what: string): void {
    const hadAnswered = this.#guardian?.hasAnswered;
    this.#guardian = undefined;
    this.#restartMs = hadAnswered ? -Infinity : this.#nowMs + this.#restartWaitMs;
    if (!hadAnswered) this.#restartWaitMs = Math.min(2 * this.#restartWaitMs, RESTART_MS.longest);
    this.#options.say("warn", `The guardian ${what}, and another is being started.`);
  }
}
