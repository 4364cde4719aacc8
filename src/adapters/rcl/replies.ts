/** The waits between tries. A try that fails blocks for 100 ms, so they thin out. */
const RETRY_MS = [100, 200, 400, 800, 1500, 3000, 6000];
/** Between tries of any two replies, so that many absent clients cannot keep the thread. */
const PAUSE_MS = 100;

interface Unsent {
  readonly send: () => void;
  readonly onLost: ((error: unknown) => void) | undefined;
  tries: number;
  dueMs: number;
}

/** Sends replies. A request can arrive before its client has been discovered, and until then its reply cannot leave. */
export class Replies {
  #unsent: Unsent[] = [];
  #timer: NodeJS.Timeout | undefined;

  /** Calls `send` until it does not throw, for about 12 s. Then `onLost` gets the last error. */
  send(send: () => void, onLost?: (error: unknown) => void): void {
    this.#try({ send, onLost, tries: 0, dueMs: 0 });
  }

  giveUp(): void {
    clearTimeout(this.#timer);
    this.#unsent = [];
  }

  #try(reply: Unsent): void {
    try {
      reply.send();
    } catch (error) {
      const waitMs = RETRY_MS[reply.tries++];
      reply.dueMs = performance.now() + (waitMs ?? 0);
      if (waitMs === undefined) reply.onLost?.(error);
      else this.#unsent.push(reply);
      this.#schedule();
    }
  }

  #schedule(): void {
    clearTimeout(this.#timer);
    const [first] = this.#unsent.sort((a, b) => a.dueMs - b.dueMs);
    if (first === undefined) return;
    const retry = (): void => {
      this.#unsent.shift();
      this.#try(first);
      this.#schedule();
    };
    this.#timer = setTimeout(retry, Math.max(first.dueMs - performance.now(), PAUSE_MS));
  }
}
