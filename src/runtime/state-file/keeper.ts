import { eventQueues } from "../../nodes/event-queues.js";
import type { Failure, RuntimeEvent, StoreEvent } from "../events.js";
import { LoadError } from "../load-error.js";
import type { Core, Part } from "../part.js";
import type { CheckedTree } from "../tree-loader.js";
import { ChangeWatch } from "./change-watch.js";
import { decodeState, type SavedRun, StateFileError } from "./format.js";
import { describeDifference, outlineLines } from "./outline.js";
import type { StateStore } from "./store.js";

/** How often the clock and the values of a running tree are saved while it stays in one place. */
const PERIOD_MS = 1000;
const SAVE_TIMEOUT_MS = 10_000;

/** Decides when `state_file` is saved and what waits for that, and takes up the run that it holds at the start. */
export class StateKeeper implements Part {
  /** Why the file is not being saved, while that lasts. */
  problem: string | undefined;
  readonly #core: Core;
  readonly #store: StateStore | undefined;
  readonly #file: string;
  readonly #changes: ChangeWatch;
  /** The saves that goals and calls wait for, oldest first. Each has what has changed from `fromMs` on. */
  readonly #awaited: { readonly number: number; readonly askedMs: number; readonly fromMs: number }[] = [];
  /** Since when a twin has kept the file from being saved. */
  #blockedMs = Infinity;
  #saves = 0;
  #savedMs = -Infinity;
  #mayWrite = false;
  /** Set once someone has resumed this run in spite of `problem`. */
  #mayRunUnsaved = false;

  /** A replay has no store. */
  constructor(core: Core, store: StateStore | undefined) {
    this.#core = core;
    this.#store = store;
    this.#changes = new ChangeWatch(core);
    this.#file = core.parameters.state_file;
    // Made first, so that a checkpoint restores the queues before it asks whether they have changed.
    core.link.shared(eventQueues);
    core.link.checkpoint(
      "state file",
      () => ({
        problem: this.problem,
        awaited: this.#awaited,
        blockedMs: this.#blockedMs,
        mayRunUnsaved: this.#mayRunUnsaved,
        saves: this.#saves,
        savedMs: this.#savedMs,
        hasChanged: this.#changes.hasChanged,
      }),
      ({ problem, awaited, blockedMs, mayRunUnsaved, saves, savedMs, hasChanged }) => {
        [this.problem, this.#saves, this.#savedMs, this.#mayWrite] = [problem, saves, savedMs, true];
        [this.#blockedMs, this.#mayRunUnsaved] = [blockedMs, mayRunUnsaved];
        this.#awaited.push(...awaited);
        this.#changes.reset(hasChanged);
      },
    );
  }

  receive(event: StoreEvent): void {
    if (event.kind === "stateRead") this.#takeUp(event);
    else this.#settle(event.number, event.problem);
  }

  observe(event: RuntimeEvent): void {
    this.#changes.observe(event);
    if (event.kind === "runResumed") this.#mayRunUnsaved = this.problem !== undefined;
    if (event.kind === "runRequested") this.#mayRunUnsaved = false;
  }

  /** Call it in every step, before goals and calls leave. */
  saveIfDue(): void {
    const { link, runs, duplicates } = this.#core;
    const [oldest] = this.#awaited;
    if (oldest && link.steadyMs - oldest.askedMs >= SAVE_TIMEOUT_MS) {
      this.#settle(this.#saves, `the disk has not answered for ${SAVE_TIMEOUT_MS / 1000} s`);
    }
    if (this.problem !== undefined && !this.#mayRunUnsaved) runs.pause("STATE_NOT_SAVED", this.problem);
    const fromMs = Math.min(this.#blockedMs, link.steadyMs);
    // The file belongs to the node that had this name first.
    this.#blockedMs = duplicates.seesDuplicate ? fromMs : Infinity;
    if (this.#mayWrite && !duplicates.seesDuplicate) this.#saveChanges(fromMs);
    link.unsavedFromMs = this.#awaited[0]?.fromMs ?? this.#blockedMs;
  }

  #saveChanges(fromMs: number): void {
    const { link, runs } = this.#core;
    const isUrgent = this.#changes.take();
    const mayBeStale = runs.state === "running" || this.problem !== undefined;
    if (!isUrgent && !(mayBeStale && link.steadyMs - this.#savedMs >= PERIOD_MS)) return;
    this.#savedMs = link.steadyMs;
    this.#saves += 1;
    if (isUrgent && this.problem === undefined)
      this.#awaited.push({ number: this.#saves, askedMs: link.steadyMs, fromMs });
    if (this.#store === undefined) return;
    const position = runs.position;
    const run = position && { ...position, treeId: runs.tree.treeId, outline: outlineLines(runs.tree.root) };
    this.#store.save(this.#saves, { node: link.nodeName, queues: link.shared(eventQueues).saved, run });
  }

  #settle(number: number, problem: string | undefined): void {
    const core = this.#core;
    while (this.#awaited[0] && (problem !== undefined || this.#awaited[0].number <= number)) this.#awaited.shift();
    const wasFailing = this.problem !== undefined;
    this.problem = problem && `The state file ${this.#file} cannot be saved: ${problem}.`;
    if (wasFailing && !this.problem) core.log("info", `The state file ${this.#file} is being saved again.`);
    if (wasFailing || !this.problem) return;
    core.log("error", `${this.problem} After a crash, work that was done since the last save would be done again.`);
    this.#mayRunUnsaved = false;
  }

  #takeUp({ text, problem }: StoreEvent & { kind: "stateRead" }): void {
    const core = this.#core;
    const { runs, link, parameters } = core;
    this.#mayWrite = true;
    try {
      if (problem !== undefined) throw new StateFileError(problem);
      const state = text === undefined ? undefined : decodeState(text);
      if (state && state.node !== link.nodeName) {
        this.#leaveTo(state.node);
        return;
      }
      if (state?.run) {
        const reason = { node: "", code: "RESTARTED", message: `It was found unfinished in ${this.#file}.` };
        runs.restore(this.#treeOf(state.run), state.run, reason);
      } else if (parameters.autostart) {
        runs.start();
      }
      link.shared(eventQueues).restore(state?.queues ?? []);
    } catch (error) {
      if (!(error instanceof StateFileError)) throw error;
      const message = `The state file ${this.#file} ${error.message}, so no run was resumed or started.`;
      const reason: Failure = { node: "", code: "BAD_STATE_FILE", message };
      core.log("error", `${message} Check the robot, then call ~/start.`);
      runs.refuseToStart(reason);
      this.#store?.setAside();
    }
    // A second node of this name, which will soon give way, must not write what it has read over something newer.
    if (runs.state !== "waiting") this.#changes.take();
  }

  /** That node may be alive, and paused with this file as its only record. */
  #leaveTo(owner: string): void {
    this.#mayWrite = false;
    const fix = "Give this node a state_file of its own, or delete the file if that node is gone.";
    this.#core.log("error", `The state file ${this.#file} belongs to the node ${owner}. ${fix}`);
    this.#core.exit("its state file is another node's.", 2, "searched");
  }

  #treeOf({ treeId, outline }: SavedRun): CheckedTree {
    const { main } = this.#core.runs;
    let tree: CheckedTree;
    try {
      tree = main.sibling(treeId);
    } catch (error) {
      if (!(error instanceof LoadError)) throw error;
      throw new StateFileError(`was made for the tree ${treeId}, which cannot be loaded from ${main.file}`);
    }
    const difference = describeDifference(outline, outlineLines(tree.root));
    if (difference) throw new StateFileError(`was made for another tree (${difference})`);
    return tree;
  }
}
