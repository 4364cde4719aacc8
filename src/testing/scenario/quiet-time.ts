import type { MemoryGraph } from "../../adapters/memory/graph.js";
import type { MemoryNode } from "../../adapters/memory/node.js";
import type { Cancel } from "../../adapters/memory/scheduler.js";
import { isSameData } from "../../engine/values.js";
import type { Message } from "../../ros/message.js";
import { type RosEvent, WATCHDOG_PERIOD_MS } from "../../ros/transport.js";
import type { Runtime } from "../../runtime/runtime.js";
import type { Witness } from "./witness.js";

/** Times are sums of floating-point numbers. A tick that comes early costs only itself. */
const ROUNDING_MS = 1e-3;

/**
 * Takes the place of a node's two timers, and leaves out each tick that would do just what the last one did: no input
 * has come, the last tick changed nothing, and no node has asked for one. The rest come when the timers' would.
 */
export class QuietTimeSkipper {
  /** Nothing is left out before this time on the graph's clock. */
  awakeUntilMs = -Infinity;
  readonly #graph: MemoryGraph;
  readonly #node: MemoryNode;
  readonly #runtime: () => Runtime;
  readonly #witness: Witness;
  /** Whether a node may look at how many messages came, and not only at the newest. */
  readonly #isCounted: (topic: string) => boolean;
  readonly #startMs: number;
  /** The last message of each topic, and the witness's revision when a repeat of it was seen to change nothing. */
  readonly #streams = new Map<string, { message: Message; harmlessAt: number | undefined }>();
  /** The topics whose repeat the next tick is the first to see. */
  #onTrial: string[] = [];
  #periodMs = 0;
  #deliver: (event: RosEvent) => void = () => {};
  #tickedMs: number;
  #isFiring = false;
  #tickMs = Infinity;
  #watchdogMs = Infinity;
  #timer: { readonly dueMs: number; readonly cancel: Cancel } | undefined;

  constructor(graph: MemoryGraph, node: MemoryNode, runtime: () => Runtime, witness: Witness, hasPlugins: boolean) {
    this.#isCounted = (topic) => hasPlugins || runtime().link.isListenedTo(topic);
    this.#graph = graph;
    this.#node = node;
    this.#runtime = runtime;
    this.#witness = witness;
    this.#startMs = graph.nowMs;
    this.#tickedMs = graph.nowMs;
  }

  /** In place of `Transport.start`. */
  start(periodMs: number, deliver: (event: RosEvent) => void): void {
    this.#periodMs = periodMs;
    this.#deliver = deliver;
    // The node's own timer would keep the full rate.
    this.#node.pace = () => {};
    this.#node.onMessageHeld = (topic, message) => this.#onMessageHeld(topic, message);
    this.#node.listen((event) => {
      deliver(event);
      // Whatever comes with a tick is seen by it.
      if (this.#isFiring) return;
      if (!this.#isSettled) this.wake();
      // The answer to a probe of a server is nothing that a leaf sees.
      else if (event.kind !== "cancelReply") this.#tickFrom(this.#graph.nowMs + 2 * ROUNDING_MS);
    });
    this.wake();
  }

  /** Brings the next tick and watchdog, after a change that did not come through the node. */
  wake(fromMs = this.#graph.nowMs + 2 * ROUNDING_MS): void {
    this.#watchdogMs = Math.min(this.#watchdogMs, this.#onGrid(fromMs, WATCHDOG_PERIOD_MS));
    this.#tickFrom(fromMs);
  }

  /** Whether only an input or the tree's own clock can change anything. Otherwise a deadline of the protocol may. */
  get #isSettled(): boolean {
    if (this.#graph.nowMs < this.awakeUntilMs) return false;
    const { runs, link } = this.#runtime();
    return (
      runs.state === "running" && !link.hasUnsentCalls && link.ledger.openGoals.every(({ state }) => state === "active")
    );
  }

  /** A repeat that needs no tick stays held, so the tick at which its topic would have gone stale sees the newest. */
  #onMessageHeld(topic: string, message: Message): void {
    const last = this.#streams.get(topic);
    const isRepeat = last !== undefined && differsOnlyInTime(last.message, message) && !this.#isCounted(topic);
    const isHarmless = isRepeat && last.harmlessAt === this.#witness.revision;
    this.#streams.set(topic, { message, harmlessAt: isHarmless ? last.harmlessAt : undefined });
    if (isHarmless) return;
    if (isRepeat) this.#onTrial.push(topic);
    this.#tickFrom(this.#graph.nowMs + 2 * ROUNDING_MS);
  }

  #tick(): void {
    const { revision } = this.#witness;
    this.#node.tick();
    const streams = this.#witness.revision === revision ? this.#onTrial : [];
    for (const stream of streams.flatMap((topic) => this.#streams.get(topic) ?? [])) stream.harmlessAt = revision;
    this.#onTrial = [];
  }

  #tickFrom(fromMs: number): void {
    const dueMs = this.#onGrid(Math.max(fromMs, this.#tickedMs + 2 * ROUNDING_MS), this.#periodMs);
    this.#tickMs = Math.min(this.#tickMs, dueMs);
    const nextMs = Math.min(this.#tickMs, this.#watchdogMs);
    if (nextMs >= (this.#timer?.dueMs ?? Infinity)) return;
    this.#timer?.cancel();
    this.#timer = { dueMs: nextMs, cancel: this.#graph.after(nextMs - this.#graph.nowMs, () => this.#fire(nextMs)) };
  }

  #onGrid(fromMs: number, periodMs: number): number {
    return this.#startMs + Math.ceil((fromMs - this.#startMs - ROUNDING_MS) / periodMs) * periodMs;
  }

  #fire(dueMs: number): void {
    if (!this.#node.alive) return;
    const { revision } = this.#witness;
    this.#isFiring = true;
    if (this.#watchdogMs === dueMs) {
      this.#watchdogMs = Infinity;
      this.#deliver({ kind: "watchdog" });
    }
    if (this.#tickMs === dueMs) {
      this.#tick();
      [this.#tickedMs, this.#tickMs] = [dueMs, Infinity];
    }
    this.#isFiring = false;
    this.#timer = undefined;
    if (!this.#isSettled) this.wake();
    else if (this.#witness.revision !== revision) this.#tickFrom(dueMs + 2 * ROUNDING_MS);
    else this.#tickFrom(this.#tickedMs + this.#runtime().runs.restMs);
  }
}

/** A scripted stream sends the very same fields under a new header. */
function differsOnlyInTime(last: Message, next: Message): boolean {
  for (const field in next) if (field !== "header" && last[field] !== next[field]) return false;
  return Object.keys(last).length === Object.keys(next).length && !isSameData(last.header, next.header);
}
