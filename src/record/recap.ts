import type { Moment, RuntimeEvent, StatusChange } from "../runtime/events.js";
import { encodeEvent } from "./encode-event.js";
import type { Message } from "./format.js";

/** What a reader needs who starts in the middle: at a later part, or after a gap. */
export class Recap {
  readonly #latest = new Map<string, RuntimeEvent>();
  readonly #running = new Map<number, StatusChange>();
  readonly #attempts = new Map<number, RuntimeEvent>();
  #now: Moment = { run: null, tick: 0, stamp: 0 };

  observe(event: RuntimeEvent): void {
    this.#now = event;
    switch (event.kind) {
      case "runStarted":
      case "runEnded":
        this.#latest.set("run", event);
        this.#running.clear();
        this.#attempts.clear();
        break;
      case "tree":
      case "blackboard":
      case "goals":
      case "status":
        this.#latest.set(event.kind, event);
        break;
      case "attempt":
        this.#attempts.set(event.uid, event);
        break;
      case "changes":
        for (const change of event.changes) {
          if (change.status === "RUNNING") this.#running.set(change.uid, change);
          else if (change.previous === "RUNNING") this.#running.delete(change.uid);
        }
        break;
    }
  }

  messages(): Message[] {
    const { run, tick, stamp } = this.#now;
    const changes = [...this.#running.values()];
    const events = [
      this.#latest.get("tree"),
      this.#latest.get("run"),
      changes.length > 0 ? { kind: "changes" as const, changes, run, tick, stamp } : undefined,
      ...changes.map(({ uid }) => this.#attempts.get(uid)),
      ...["blackboard", "goals", "status"].map((kind) => this.#latest.get(kind)),
    ];
    return events.flatMap((event) => {
      const message = event && encodeEvent(event);
      return message ? [{ ...message, body: { ...message.body, recap: true } } as Message] : [];
    });
  }
}
