import { isSameData } from "../../engine/values.js";
import { descendants } from "../../render/drawn-node.js";
import { type Standing, standingAfter } from "../../render/standing.js";
import type { Message } from "../../ros/message.js";
import type { Failure, NodeOutline, RuntimeEvent, StatusChange } from "../../runtime/events.js";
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
  onPublish: (topic: string, message: Message) => void = () => {};
  readonly #clock: { readonly nowMs: number };
  readonly #goalIds = new Set<string>();
  readonly #values = new Map<string, unknown>();
  /** The calls and messages since anything else happened. To repeat one, as a guard does, is no new step. */
  readonly #repeated = new Set<string>();
  #nodes: readonly NodeOutline[] = [];
  #standings: (Standing | undefined)[] = [];

  constructor(clock: { readonly nowMs: number }) {
    this.#clock = clock;
  }

  /** The nodes of the latest tree that are RUNNING. */
  get running(): NodeOutline[] {
    return this.#nodes.filter(({ uid }) => this.#standings[uid] === "running");
  }

  readonly observe = (event: RuntimeEvent): void => {
    const atMs = this.#clock.nowMs;
    switch (event.kind) {
      case "tree":
        this.#nodes = descendants(event.root);
        this.#standings = [];
        this.trees.push({ file: event.file, treeId: event.treeId, root: event.root, seen: new Map() });
        break;
      case "runStarted":
        this.startMs ??= atMs;
        break;
      case "runEnded":
        this.ending = { ...event, atMs };
        this.noteStep(event.outcome);
        break;
      case "failure":
        this.failures.push({ ...event, atMs, name: this.#nodes[event.uid - 1]?.name ?? "" });
        break;
      case "changes":
        this.#onChanges(event.changes);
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

  #onChanges(changes: readonly StatusChange[]): void {
    const { seen } = this.trees.at(-1) as TreeActivity;
    /** The standing of each node before this tick. A leaf that has finished and started again counts as changed. */
    const before = new Map<number, Standing | undefined>();
    for (const change of changes) {
      const { uid } = change;
      const standing = standingAfter(change);
      if (standing === undefined || standing === this.#standings[uid]) continue;
      if (!before.has(uid)) before.set(uid, this.#nodes[uid - 1]?.children.length ? this.#standings[uid] : undefined);
      this.#standings[uid] = standing;
      seen.set(uid, (seen.get(uid) ?? new Set<Standing>()).add(standing));
    }
    let what = "";
    for (const [uid, standing] of before)
      if (standing !== this.#standings[uid]) what += `${uid} ${this.#standings[uid]} `;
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
