import { isSameData } from "../../engine/values.js";
import { applyEvent } from "../../history/apply-event.js";
import { createHistory, type HistoryListener, type NodeRecord } from "../../history/history.js";
import type { Standing } from "../../render/standing.js";
import type { Message } from "../../ros/message.js";
import type { Failure, NodeOutline, RuntimeEvent } from "../../runtime/events.js";
import type { RunControl } from "../../runtime/run-control.js";

export const TRAFFIC_KINDS = ["goal", "cancel", "end", "call", "publish"] as const;

/** Something that passed between the node and the world. Times are on the graph's clock, and names are full ones. */
export interface Traffic {
  readonly atMs: number;
  readonly kind: (typeof TRAFFIC_KINDS)[number];
  readonly name: string;
  readonly message?: Message;
  /** How a goal ended at its server. */
  readonly outcome?: string;
}

/** A time at which something changed. Two runs with the same `what`s in the same order differ only in timing. */
export interface Step {
  readonly atMs: number;
  readonly what: string;
  readonly isTraffic: boolean;
  /** Set for a change of the timeline, which the node need not notice. */
  readonly timelineIndex?: number;
}

/** What the nodes of one tree did, by uid. */
export interface TreeActivity {
  readonly file: string;
  readonly treeId: string;
  readonly root: NodeOutline;
  readonly seen: Map<number, Set<Standing>>;
}

/** Keeps what an expectation, a rule or a search can ask about a scenario's run. */
export class Witness {
  readonly traffic: Traffic[] = [];
  readonly failures: (Failure & { readonly atMs: number; readonly name: string })[] = [];
  readonly steps: Step[] = [];
  readonly trees: TreeActivity[] = [];
  /** Rises whenever a node's standing, a value or the traffic changes. */
  revision = 0;
  /** Of the first run. */
  startMs: number | undefined;
  /** Of the last run to end. */
  ending: (RuntimeEvent & { readonly kind: "runEnded"; readonly atMs: number }) | undefined;
  /** Of the first run to end in an exception. */
  thrown: Witness["ending"];
  onPublish: (topic: string, message: Message) => void = () => {};
  readonly #clock: { readonly nowMs: number };
  readonly #goalIds = new Set<string>();
  readonly #values = new Map<string, unknown>();
  /** The calls and messages since anything else happened. To repeat one, as a guard does, is no new step. */
  readonly #repeated = new Set<string>();
  readonly #history = createHistory();
  readonly #listener: HistoryListener = { onStanding: (node, before) => this.#onStanding(node, before) };
  /** How each node that has changed in this tick stood before it. */
  readonly #before = new Map<number, Standing | undefined>();

  constructor(clock: { readonly nowMs: number }) {
    this.#clock = clock;
  }

  /** The nodes of the latest tree that are RUNNING. */
  get running(): NodeOutline[] {
    return this.#history.nodes.flatMap(({ standing, outline }) => (standing === "running" ? outline : []));
  }

  readonly observe = (event: RuntimeEvent): void => {
    const atMs = this.#clock.nowMs;
    applyEvent(this.#history, event, this.#listener);
    switch (event.kind) {
      case "tree":
        this.trees.push({ file: event.file, treeId: event.treeId, root: event.root, seen: new Map() });
        break;
      case "runStarted":
        this.startMs ??= atMs;
        break;
      case "runEnded":
        this.ending = { ...event, atMs };
        if (event.outcome === "error") this.#noteException();
        this.noteStep(event.outcome);
        break;
      case "failure":
        this.failures.push({ ...event, atMs, name: this.#history.nodes[event.uid - 1]?.outline.name ?? "" });
        break;
      case "changes":
        this.#afterChanges();
        break;
      case "command":
        this.#onCommand(event);
        break;
    }
  };

  /** Call it whenever a value may have been written. */
  compareValues(runs: RunControl): void {
    let [changed, count] = ["", 0];
    for (const [key, { value }] of runs.entries()) {
      count += 1;
      if (!isSameData(value, this.#values.get(key))) changed += ` ${key}`;
      this.#values.set(key, value);
    }
    if (count < this.#values.size) {
      changed += " unset";
      const kept = new Set(Array.from(runs.entries(), ([key]) => key));
      for (const key of this.#values.keys()) if (!kept.has(key)) this.#values.delete(key);
    }
    if (changed !== "") this.noteStep(`write${changed}`);
  }

  noteStep(what: string, isTraffic = false): void {
    this.revision += 1;
    this.#repeated.clear();
    this.steps.push({ atMs: this.#clock.nowMs, what, isTraffic });
  }

  noteChange(timelineIndex: number): void {
    this.steps.push({ atMs: this.#clock.nowMs, what: `change ${timelineIndex}`, isTraffic: false, timelineIndex });
  }

  noteTraffic(given: Omit<Traffic, "atMs">): void {
    const atMs = this.#clock.nowMs;
    const what = `${given.kind} ${given.name} ${given.outcome ?? ""}`;
    this.traffic.push({ atMs, ...given });
    if (given.kind !== "call" && given.kind !== "publish") {
      this.noteStep(what, true);
      return;
    }
    this.revision += 1;
    if (!this.#repeated.has(what)) this.steps.push({ atMs, what, isTraffic: true });
    this.#repeated.add(what);
  }

  #noteException(): void {
    this.thrown ??= this.ending;
    const node = this.#history.nodes.find(({ isCause }) => isCause);
    if (node) this.#onStanding(node, "running");
  }

  #onStanding({ uid, standing, children }: NodeRecord, before: Standing): void {
    if (standing === before) return;
    const { seen } = this.trees.at(-1) as TreeActivity;
    // A leaf that has finished and started again counts as changed.
    if (!this.#before.has(uid)) this.#before.set(uid, children.length > 0 ? before : undefined);
    seen.set(uid, (seen.get(uid) ?? new Set<Standing>()).add(standing));
  }

  #afterChanges(): void {
    let what = "";
    for (const [uid, before] of this.#before) {
      const standing = this.#history.nodes[uid - 1]?.standing;
      if (standing !== before) what += `${uid} ${standing} `;
    }
    this.#before.clear();
    if (what !== "") this.noteStep(what);
  }

  #onCommand({ command, fromTree }: RuntimeEvent & { kind: "command" }): void {
    if (command.kind === "sendGoal") {
      this.#goalIds.add(command.goalId);
      this.noteTraffic({ kind: "goal", name: command.server, message: command.goal });
    } else if (command.kind === "cancelGoal") {
      // Cancels are repeated, and the ledger also probes servers by cancelling an id that is nobody's.
      if (this.#goalIds.delete(command.goalId)) this.noteTraffic({ kind: "cancel", name: command.server });
    } else if (command.kind === "callService") {
      this.noteTraffic({ kind: "call", name: command.server, message: command.request });
    } else if (command.kind === "publish" && fromTree) {
      this.onPublish(command.topic, command.message);
      this.noteTraffic({ kind: "publish", name: command.topic, message: command.message });
    }
  }
}
