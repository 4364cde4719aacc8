import type { Message } from "../ros/message.js";
import type { LeafHost } from "./host.js";

/** Room for what comes between two ticks of a leaf that waits. */
export const BURST = 100;

export interface SavedQueue {
  readonly leaf: string;
  readonly topic: string;
  readonly messages: readonly Message[];
}

/** The messages that one leaf that is RUNNING has found not to be for it. */
type Waiter = WeakSet<Message>;

/** The unused messages of one topic, for every node with one ID. */
export class EventQueue implements SavedQueue {
  /** Oldest first. Replaced at each change. */
  messages: readonly Message[] = [];
  /** How many are kept while no leaf waits. */
  limit = 0;
  readonly #waiters = new Set<Waiter>();
  /** On the steady clock. */
  readonly #arrivals = new WeakMap<Message, number>();

  constructor(
    readonly leaf: string,
    readonly topic: string,
  ) {}

  /** False if there is no room, for a message that somebody wants. */
  add(message: Message, nowMs: number): boolean {
    const room = this.limit + (this.#waiters.size > 0 ? BURST : 0);
    if (this.messages.length >= room) return room === 0;
    // A copy, since messages are told apart by identity.
    const copy = { ...message };
    this.messages = [...this.messages, copy];
    this.#arrivals.set(copy, nowMs);
    return true;
  }

  /** Whether a crash could still lose the message. A tree that has seen one can then be sure of keeping it. */
  awaitsSave(message: Message, unsavedFromMs: number): boolean {
    return this.limit > 0 && (this.#arrivals.get(message) ?? -Infinity) >= unsavedFromMs;
  }

  save(): { leaf: string; topic: string; limit: number; queued: { message: Message; arrivedMs: number }[] } {
    const queued = this.messages.map((message) => ({ message, arrivedMs: this.#arrivals.get(message) ?? -Infinity }));
    return { leaf: this.leaf, topic: this.topic, limit: this.limit, queued };
  }

  restore({ limit, queued }: ReturnType<EventQueue["save"]>): void {
    this.limit = limit;
    this.messages = queued.map(({ message }) => message);
    for (const { message, arrivedMs } of queued) this.#arrivals.set(message, arrivedMs);
  }

  remove(message: Message): void {
    this.messages = this.messages.filter((each) => each !== message);
  }

  join(): Waiter {
    const waiter: Waiter = new WeakSet();
    this.#waiters.add(waiter);
    return waiter;
  }

  leave(waiter: Waiter): void {
    this.dropUnwanted();
    this.#waiters.delete(waiter);
    if (this.#waiters.size === 0 && this.limit === 0) this.messages = [];
  }

  /** A message that one leaf passes over may be for another that waits beside it. */
  dropUnwanted(): void {
    for (const message of this.messages) {
      if ([...this.#waiters].every((passed) => passed.has(message))) this.remove(message);
    }
  }
}

/** The `SharedState` of every event leaf. */
export function eventQueues(host: LeafHost): EventQueues {
  return new EventQueues(host);
}

export class EventQueues {
  readonly #host: LeafHost;
  readonly #queues = new Map<string, EventQueue>();

  constructor(host: LeafHost) {
    this.#host = host;
    host.checkpoint(
      "event queues",
      () => Array.from(this.#queues.values(), (queue) => queue.save()),
      (saved) => {
        for (const queue of saved) this.of(queue.leaf, queue.topic).restore(queue);
      },
    );
  }

  /** Each list of messages is the same object for as long as it has not changed. */
  get saved(): SavedQueue[] {
    const kept = [...this.#queues.values()].filter(({ limit, messages }) => limit > 0 && messages.length > 0);
    return kept.map(({ leaf, topic, messages }) => ({ leaf, topic, messages }));
  }

  /** Puts the messages that an earlier process left ahead of those that have come since. */
  restore(saved: readonly SavedQueue[]): void {
    for (const { leaf, topic, messages } of saved) {
      const queue = this.of(leaf, topic);
      queue.limit ||= messages.length;
      queue.messages = [...messages, ...queue.messages];
    }
  }

  /** `topic` is the full name of a subscription. */
  of(leaf: string, topic: string): EventQueue {
    const key = `${leaf} ${topic}`;
    const known = this.#queues.get(key);
    if (known) return known;
    const queue = new EventQueue(leaf, topic);
    let dropped = 0;
    this.#queues.set(key, queue);
    this.#host.listen(topic, (message, isStored) => {
      if (isStored) return;
      dropped = queue.add(message, this.#host.steadyMs) ? 0 : dropped + 1;
      // The 1st, 2nd, 4th and so on in a row, so that a flood does not become one in the log.
      if (dropped === 0 || !Number.isInteger(Math.log2(dropped))) return;
      const lost = dropped === 1 ? "a message" : `${dropped} messages in a row`;
      const full = `The queue of ${leaf} is full, with ${queue.messages.length}`;
      this.#host.log("warn", `${full}, so it dropped ${lost} on ${topic}. Raise its queue, or send fewer.`);
    });
    return queue;
  }
}
