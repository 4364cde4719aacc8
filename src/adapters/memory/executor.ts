/** The depth of rcl's default queues. A request that is pushed out is never answered. */
const QUEUE_DEPTH = 10;

interface Job {
  readonly queue: string | undefined;
  readonly run: () => void;
}

/** Runs one node's callbacks, or keeps them in order while the node cannot take them. */
export class Executor {
  #backlog: Job[] = [];
  /** `busy` holds what comes off the network. `frozen` also holds the node's own timers. */
  readonly #holds = new Set<"unstarted" | "frozen" | "busy">(["unstarted"]);
  #ended = false;

  get ended(): boolean {
    return this.#ended;
  }

  /** Whether a periodic timer would fire now. One that would not is skipped, not kept. */
  get awake(): boolean {
    return !this.#ended && !this.#holds.has("frozen") && !this.#holds.has("unstarted");
  }

  /** Jobs that name the same `queue` share its depth. A job with none is the node's own, and is never lost. */
  run(run: () => void, queue?: string): void {
    if (this.#ended) return;
    if (this.#mayRun(queue) && (queue === undefined || this.#backlog.length === 0)) {
      run();
      return;
    }
    if (queue !== undefined) {
      const waiting = this.#backlog.filter((job) => job.queue === queue);
      if (waiting.length >= QUEUE_DEPTH) this.#backlog = this.#backlog.filter((job) => job !== waiting[0]);
    }
    this.#backlog.push({ queue, run });
  }

  hold(reason: "frozen" | "busy"): void {
    this.#holds.add(reason);
  }

  /** Call `drain` afterwards, from the scheduler. */
  release(reason: "unstarted" | "frozen" | "busy"): void {
    this.#holds.delete(reason);
  }

  drain(): void {
    for (;;) {
      const index = this.#backlog.findIndex((job) => this.#mayRun(job.queue));
      if (index < 0) return;
      this.#backlog.splice(index, 1)[0]?.run();
    }
  }

  end(): void {
    this.#ended = true;
    this.#backlog = [];
  }

  #mayRun(queue: string | undefined): boolean {
    return this.awake && (queue === undefined || !this.#holds.has("busy"));
  }
}
