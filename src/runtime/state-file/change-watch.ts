import { copyData } from "../../engine/copy-data.js";
import type { NodeState } from "../../engine/status.js";
import { isSameData } from "../../engine/values.js";
import { eventQueues } from "../../nodes/event-queues.js";
import type { RuntimeEvent, StatusChange } from "../events.js";
import type { Core } from "../part.js";

/** Tells a change of position that must be saved at once from the passing of time and the flow of readings. */
export class ChangeWatch {
  readonly #core: Core;
  #hasMoved = false;
  #progress: readonly unknown[] = [];
  #memories: readonly unknown[] = [];
  #outside: readonly unknown[] = [];

  constructor(core: Core) {
    this.#core = core;
  }

  observe(event: RuntimeEvent): void {
    if (event.kind === "goal") this.#hasMoved ||= event.goal.state === "queued";
    if (event.kind !== "changes") return;
    const { progress } = this.#core.runs;
    this.#hasMoved ||= differ(progress, this.#progress) || endElsewhere(event.changes);
    this.#progress = progress;
  }

  /** Whether there has been such a change since the last call. */
  take(): boolean {
    const { hasChanged } = this;
    if (hasChanged) this.reset(false);
    return hasChanged;
  }

  /** The same, without starting again. */
  get hasChanged(): boolean {
    const { link, runs } = this.#core;
    // A leaf that calls one service after another keeps its place in its memory. A guard that asks again changes none.
    const hasStepped = link.hasUnsentCalls && !isSameData(runs.memories, this.#memories);
    return this.#hasMoved || hasStepped || differ(this.#outsideNow, this.#outside);
  }

  reset(hasChanged: boolean): void {
    this.#hasMoved = hasChanged;
    this.#memories = copyData(this.#core.runs.memories);
    this.#outside = this.#outsideNow;
  }

  get #outsideNow(): unknown[] {
    const { runs, link } = this.#core;
    return [runs.outsideChanges, ...link.shared(eventQueues).saved.map(({ messages }) => messages)];
  }
}

function differ(now: readonly unknown[], before: readonly unknown[]): boolean {
  return now.length !== before.length || now.some((item, index) => !Object.is(item, before[index]));
}

/** A reactive node's guards change state on every tick, but end it as they began. */
function endElsewhere(changes: readonly StatusChange[]): boolean {
  const before = new Map<number, NodeState>();
  const after = new Map<number, NodeState>();
  for (const { uid, previous, status } of changes) {
    if (!before.has(uid)) before.set(uid, previous);
    // It has ended or been halted, even if it has started again since.
    if (before.get(uid) === "RUNNING") return true;
    after.set(uid, status);
  }
  for (const [uid, status] of after) if (status !== before.get(uid)) return true;
  return false;
}
