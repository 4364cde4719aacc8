import { GRACE_MS } from "../goals/server-presence.js";
import { type Pace, WATCHDOG_PERIOD_MS } from "../ros/transport.js";
import { areSameChanges, type RuntimeEvent, type StatusChange } from "./events.js";
import type { Core, Part } from "./part.js";

/** The longest that the node goes without a step, and a run without a tick. */
export const REST_MS = 200;
/** After anything has happened, steps stay frequent for this long, for whatever follows from it. */
const ALERT_MS = 150;

/**
 * Works out when the node next needs a tick or a step, so that it can sleep until then. The runtime does the same
 * with the same inputs whatever the pace, so none of this is part of a replay.
 *
 * A run rests once a tick has only repeated the one before: the same changes of status, the same values, nothing sent,
 * no sensor read, and no node asking for the next tick. Any input, or a node's timer, ends the rest.
 */
export class Pacer implements Part {
  tickPeriodMs: number;
  /** How often a timer has come a whole period late. */
  overruns = 0;
  readonly #core: Core;
  #changes: readonly StatusChange[] = [];
  #lastTick: { readonly changes: readonly StatusChange[]; readonly values: readonly unknown[] | undefined } | undefined;
  #needsTick = true;
  #tickedMs = -Infinity;
  #tickedS = -Infinity;
  #alertUntilMs = -Infinity;
  /** What parts have asked for in this step. */
  #asked = { tickInMs: Infinity, watchdogInMs: Infinity };
  /** The timer by which a stall will show, and when it is due on the steady clock. */
  #awaited = { isTick: false, dueMs: Infinity };

  constructor(core: Core) {
    this.#core = core;
    this.tickPeriodMs = 1000 / core.parameters.tick_rate_hz;
  }

  /** Asks for a step by this time on the steady clock. Like `tickIn`, it holds only until the next step. */
  wakeAt(steadyMs: number): void {
    this.#asked.watchdogInMs = Math.min(this.#asked.watchdogInMs, steadyMs - this.#core.link.steadyMs);
  }

  /** Asks for a tick within this much ROS time. */
  tickIn(ms: number): void {
    this.#asked.tickInMs = Math.min(this.#asked.tickInMs, ms);
  }

  observe(event: RuntimeEvent): void {
    if (event.kind === "input") this.#beginStep(event);
    else if (event.kind === "changes") this.#changes = event.changes;
    else if (event.kind === "goal" || event.kind === "runEnded" || (event.kind === "command" && event.fromTree))
      this.#rouse();
  }

  /** It must come before the other parts, which may read sensors of their own. */
  handle({ kind }: { readonly kind: string }): void {
    if (kind !== "tick") return;
    const { link, runs } = this.#core;
    const before = this.#lastTick;
    const mayRest = runs.state === "running" && runs.restMs > 0 && !link.hasSampled;
    const values = mayRest ? Array.from(runs.entries(), ([, { value }]) => value) : undefined;
    this.#lastTick = { changes: this.#changes, values };
    const isRepeat =
      values !== undefined &&
      values.length === before?.values?.length &&
      values.every((value, index) => Object.is(value, before.values?.[index])) &&
      areSameChanges(this.#changes, before.changes);
    if (!isRepeat && runs.state === "running") this.#rouse();
  }

  /** Call it at the end of each step. */
  next(): Pace {
    const { link, runs, duplicates, isExiting, parameters } = this.#core;
    const { steadyMs } = link;
    const isInTransit = link.isInTransit || runs.state === "waiting" || runs.state === "stopping";
    const isAlert = isInTransit || isExiting || !duplicates.hasSettled || steadyMs < this.#alertUntilMs;
    const tickInMs = Math.max(0, Math.min(this.#asked.tickInMs, this.#treeTickInMs(isInTransit)));
    const watchdogInMs = Math.max(0, Math.min(this.#asked.watchdogInMs, isAlert ? WATCHDOG_PERIOD_MS : REST_MS));
    // Simulated time spaces ticks as it likes, so there it is a late watchdog that shows a stall.
    const isTick = tickInMs < Infinity && !parameters.use_sim_time;
    const dueMs = isTick ? Math.max(steadyMs + tickInMs, this.#tickedMs + this.tickPeriodMs) : steadyMs + watchdogInMs;
    this.#awaited = { isTick, dueMs: isTick && this.#awaited.isTick ? Math.min(dueMs, this.#awaited.dueMs) : dueMs };
    return { tickPeriodMs: this.tickPeriodMs, tickInMs, watchdogInMs };
  }

  #treeTickInMs(isInTransit: boolean): number {
    const { link, runs } = this.#core;
    const sinceTickMs = (link.monotonicS - this.#tickedS) * 1000;
    if (runs.state === "waiting" || this.#lastTick === undefined) return 0;
    if (runs.state === "running")
      return this.#needsTick || isInTransit ? 0 : Math.min(runs.restMs, REST_MS) - sinceTickMs;
    // A run that starts soon after a load waits for its topics, which are delivered with ticks.
    return link.steadyMs - runs.main.loadedMs < GRACE_MS ? REST_MS - sinceTickMs : Infinity;
  }

  #beginStep({ input, steadyMs }: RuntimeEvent & { kind: "input" }): void {
    const { link } = this.#core;
    this.#asked = { tickInMs: Infinity, watchdogInMs: Infinity };
    if (input.kind === "tick" || !this.#awaited.isTick) {
      const periodMs = this.#awaited.isTick ? this.tickPeriodMs : WATCHDOG_PERIOD_MS;
      if (steadyMs - this.#awaited.dueMs >= periodMs) this.overruns += 1;
      this.#awaited = { isTick: false, dueMs: Infinity };
    }
    if (input.kind === "tick") {
      this.#changes = [];
      this.#needsTick = false;
      this.#tickedMs = steadyMs;
      this.#tickedS = link.monotonicS;
      link.hasSampled = false;
    } else if (input.kind === "message" || input.kind === "feedback" || input.kind === "cancelReply") {
      // These keep coming while nothing happens. The tick shows whether they matter.
      this.#needsTick = true;
    } else if (input.kind !== "watchdog") {
      this.#rouse();
    }
  }

  #rouse(): void {
    this.#needsTick = true;
    this.#alertUntilMs = this.#core.link.steadyMs + ALERT_MS;
  }
}
