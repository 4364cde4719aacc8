import { Blackboard, type Entry } from "../engine/blackboard.js";
import { takeEntries } from "../engine/position.js";
import { Drain, type DrainWorld } from "./drain.js";
import { describeGoal, type Emit, type Failure, type RunId, type RunState, type Status } from "./events.js";
import type { LoadedTrees } from "./loaded-trees.js";
import { type Pacer, REST_MS } from "./pacer.js";
import type { Readiness } from "./readiness.js";
import type { RosLink } from "./ros-link.js";
import { failureOf, Run, type RunEnding, type RunPosition } from "./run.js";
import type { CheckedTree } from "./tree-loader.js";

export interface RunRequest {
  readonly id?: RunId | undefined;
  /** The main tree, if absent. */
  readonly tree?: CheckedTree | undefined;
  readonly values?: Iterable<readonly [string, unknown]>;
  /** Holds the run until earlier goals have ended, for at most 3 s. */
  readonly drainFirst?: boolean;
}

/** An unfinished run, as it is saved. */
export interface UnfinishedRun extends RunPosition {
  readonly id: RunId;
  /** How many runs there have been. */
  readonly count: number;
  readonly ticks: number;
  readonly drivenServers: readonly string[];
}

type World = DrainWorld & { readonly trees: LoadedTrees; readonly pacer: Pick<Pacer, "tickPeriodMs"> };

interface Waiting {
  readonly tree: CheckedTree;
  readonly drain: Drain | undefined;
  missing: readonly string[];
  /** Set until the nodes of a paused run have been told that it goes on. */
  mustResume?: boolean;
}

/** Starts, ticks, pauses and ends runs, one at a time. Only the root blackboard carries over from one to the next. */
export class RunControl {
  readonly blackboard = new Blackboard();
  /** The latest run, whether or not it is still under way. */
  id: RunId | null = null;
  ticks = 0;
  /** Rises whenever a value may have changed. */
  revision = 0;
  /** Rises whenever `position` changes other than by a tick of the tree. */
  outsideChanges = 0;
  /** Set when an operator has asked for a stop, until the next run. Nothing may then start a run by itself. */
  isHeld = false;
  /** The servers on which the run under way has used a resource under `_stopOnCancel`. */
  drivenServers = new Set<string>();
  readonly #world: World;
  readonly #link: RosLink;
  readonly #readiness: Readiness;
  readonly #emit: Emit;
  #main: CheckedTree | undefined;
  #shown: CheckedTree | undefined;
  #count = 0;
  #waiting: Waiting | undefined;
  #run: Run | undefined;
  #ending: RunEnding | undefined;
  /** Why the run is paused, while it is. */
  #pause: Failure | undefined;
  /** Why no run has started, if one should have. */
  #refusal: Failure | undefined;
  /** Set from a run's end or pause until each of its cancels has been confirmed or reported. */
  #stopping: Drain | undefined;
  #lastTickS = 0;
  /** How long the run had rested when it was paused. Its clock gets that at the next tick. */
  #untickedMs = 0;
  #awaitingClock: boolean;

  constructor(world: World, readiness: Readiness, useSimTime: boolean, emit: Emit) {
    this.#world = world;
    this.#link = world.link;
    this.#readiness = readiness;
    this.#awaitingClock = useSimTime;
    this.#emit = emit;
    this.#addToCheckpoints(world.trees);
  }

  /** The tree that runs unless a request names another. */
  get main(): CheckedTree {
    return this.#main as CheckedTree;
  }

  set main(tree: CheckedTree) {
    this.#main = tree;
    if (!this.isUnderWay) this.#show(tree);
  }

  /** The tree of the latest run, or the main one if that was loaded since. */
  get tree(): CheckedTree {
    return this.#shown as CheckedTree;
  }

  get state(): RunState {
    if (this.#pause) return this.#stopping ? "stopping" : "paused";
    if (this.#waiting) return "waiting";
    if (this.#ending) return this.#stopping ? "stopping" : this.#ending.outcome;
    return this.#run ? "running" : "idle";
  }

  /** A paused run is under way too. */
  get isUnderWay(): boolean {
    return this.id !== null && this.#ending === undefined;
  }

  get awaitsFirstTick(): boolean {
    return this.#waiting !== undefined && this.#run === undefined;
  }

  /** Of the latest run, once it has ended. */
  get outcome(): RunEnding["outcome"] | undefined {
    return this.#ending?.outcome;
  }

  /** As `Run.restMs`. */
  get restMs(): number {
    return this.#run?.restMs ?? 0;
  }

  get isPaused(): boolean {
    return this.#pause !== undefined;
  }

  /** Whether a paused leaf may yet learn that its goal or call has succeeded. */
  get awaitsAnswers(): boolean {
    return this.isPaused && this.#run !== undefined && this.#run.awaited.length > 0;
  }

  get progress(): unknown[] {
    return this.#run?.progress ?? [];
  }

  get memories(): unknown[] {
    return this.#run?.memories ?? [];
  }

  /** Undefined unless a run is under way. */
  get position(): UnfinishedRun | undefined {
    if (this.id === null || !this.isUnderWay) return undefined;
    const position = this.#run?.position ?? {
      clockMs: 0,
      nodes: [],
      entries: takeEntries(this.blackboard, 0),
      failures: [],
      causes: [],
    };
    return {
      id: this.id,
      count: this.#count,
      ticks: this.ticks,
      drivenServers: [...this.drivenServers],
      ...position,
      clockMs: position.clockMs + this.#untickedMs,
    };
  }

  get status(): Status {
    return {
      state: this.state,
      waiting_for: this.#waiting?.missing ?? [],
      running: this.#run?.running ?? [],
      failures: this.#run?.failures ?? [],
      reason: this.#pause ?? this.#ending?.reason ?? this.#refusal ?? null,
    };
  }

  /** Every entry with a value, those inside the latest run's subtrees included. */
  entries(): Iterable<[string, Entry]> {
    return (this.#run?.tree ?? this.blackboard).entries();
  }

  /** Null removes a key. A number is written as a real, since JSON and parameters cannot tell 1.0 from 1. */
  write(values: Iterable<readonly [string, unknown]>): void {
    for (const [key, value] of values) {
      if (value === null) this.blackboard.unset(key);
      else this.blackboard.entry(key).write(value, true);
    }
    this.#noteChange();
  }

  /** Asks for a run, halting one that is under way. It begins on the first tick at which nothing is missing. */
  start({ id, tree = this.main, values = [], drainFirst = false }: RunRequest = {}): RunId {
    this.stop("PREEMPTED", "Another run was started.");
    this.write(values);
    this.#count += 1;
    this.id = id ?? String(this.#count);
    this.ticks = 0;
    this.#untickedMs = 0;
    this.isHeld = false;
    this.#run = undefined;
    this.#ending = undefined;
    this.#refusal = undefined;
    this.#waiting = { tree, drain: drainFirst ? new Drain(this.#world, "ended") : undefined, missing: [] };
    this.#readiness.reset();
    this.#show(tree);
    this.#emit({ kind: "runRequested" });
    this.#checkReadiness();
    return this.id;
  }

  /** Halts the run, if one is under way. Its cancels leave in this step. */
  stop(code: string, message: string): void {
    if (!this.isUnderWay) return;
    const reason: Failure = { node: "", code, message };
    this.#run?.halt();
    this.#end({ outcome: "stopped", reason });
  }

  /** Stops ticking the run, if one is under way, and keeps its position. Its cancels leave in this step. */
  pause(code: string, message: string): void {
    if (!this.isUnderWay || this.isPaused) return;
    if (this.state === "running") this.#untickedMs = this.#restedMs;
    const ending = this.#run?.pause();
    this.#link.ledger.interruptAll(this.#link.steadyMs);
    if (ending) this.#end(ending);
    else this.#hold({ node: "", code, message });
  }

  /** Ends a pause. The run goes on at the first tick at which nothing is missing. */
  resume(): void {
    if (!this.isPaused) return;
    this.#pause = undefined;
    this.#waiting = { tree: this.tree, drain: undefined, missing: [], mustResume: this.#run !== undefined };
    this.#emit({ kind: "runResumed" });
    this.#checkReadiness();
  }

  /** Takes up the run of an earlier process, paused. */
  restore(tree: CheckedTree, run: UnfinishedRun, reason: Failure): void {
    this.id = run.id;
    this.#count = run.count;
    this.ticks = run.ticks;
    this.drivenServers = new Set(run.drivenServers);
    this.#show(tree);
    this.#begin(tree, run);
    if (this.isUnderWay) this.#hold(reason);
  }

  /** Stays idle, and shows why, until someone starts a run. */
  refuseToStart(reason: Failure): void {
    this.#refusal = reason;
    this.isHeld = true;
  }

  /** Call it after each input, before goals leave. */
  listen(): void {
    const run = this.#run;
    const before = this.state === "running" ? 0 : (run?.awaited.length ?? 0);
    if (run === undefined || before === 0) return;
    const ending = run.listen();
    if (ending) this.#end(ending);
    else if (run.awaited.length < before) this.#noteChange();
  }

  tick(): void {
    const { monotonicS } = this.#link;
    this.#awaitingClock = false;
    const elapsedMs = this.#waiting ? 0 : (monotonicS - this.#lastTickS) * 1000;
    this.#lastTickS = monotonicS;
    this.#checkReadiness();
    if (this.#waiting?.missing.length === 0 && this.#waiting.mustResume) this.#askGuards(this.#waiting);
    if (this.#waiting?.missing.length === 0) this.#begin(this.#waiting.tree);
    if (this.state !== "running") return;
    this.ticks += 1;
    this.revision += 1;
    const ending = this.#run?.tick(elapsedMs + this.#untickedMs);
    this.#untickedMs = 0;
    if (ending) this.#end(ending);
  }

  /** Call it at the end of every step. */
  settle(): void {
    this.#checkReadiness();
    if (this.#stopping?.poll()) this.#stopping = undefined;
  }

  #addToCheckpoints(trees: LoadedTrees): void {
    this.#link.checkpoint(
      "runs",
      () => ({
        shown: { id: this.id, isHeld: this.isHeld, outsideChanges: this.outsideChanges },
        count: this.#count,
        awaitingClock: this.#awaitingClock,
        main: trees.refer(this.main),
        tree: trees.refer(this.tree),
        drain: this.#waiting?.drain?.save(),
        stopping: this.#stopping?.save(),
        entries: takeEntries(this.blackboard, 0),
      }),
      ({ shown, count, awaitingClock, main, tree, drain, stopping, entries }) => {
        Object.assign(this, shown);
        this.#count = count;
        this.#awaitingClock = awaitingClock;
        this.#main = trees.find(main);
        this.#waiting = { tree: trees.find(tree), drain: drain && Drain.restore(this.#world, drain), missing: [] };
        this.#stopping = stopping && Drain.restore(this.#world, stopping);
        this.#show(this.#waiting.tree);
        for (const entry of entries) this.blackboard.restore(entry.key, entry);
      },
    );
  }

  /** The ticks that a rest has left out since the last one. A longer gap is a stall, which stops the robot. */
  get #restedMs(): number {
    const { tickPeriodMs } = this.#world.pacer;
    const gapMs = Math.min(REST_MS, (this.#link.monotonicS - this.#lastTickS) * 1000);
    // A tick that is due just now has not been left out.
    return Math.max(0, Math.ceil(gapMs / tickPeriodMs - 1e-3) - 1) * tickPeriodMs;
  }

  #checkReadiness(): void {
    if (this.#waiting === undefined) return;
    const draining = this.#waiting.drain !== undefined && this.#waiting.drain.poll() === undefined;
    this.#waiting.missing = [
      ...(this.#awaitingClock ? ["the first /clock message"] : []),
      ...(draining ? ["the goals of the previous tree to end"] : []),
      ...this.#awaited(this.#waiting),
      ...this.#readiness.missing(this.#waiting.tree),
    ];
  }

  /** A goal in doubt may yet succeed, so its leaf cannot start again. A call's own timeout waits for the ticks. */
  #awaited({ mustResume }: Waiting): string[] {
    const paths = this.#run?.awaited ?? [];
    if (!mustResume) return paths.map((path) => `an answer to ${path}`);
    return this.#link.ledger.openGoals
      .filter(({ node }) => paths.includes(node))
      .map((goal) => `${describeGoal(goal)} to end`);
  }

  #askGuards(waiting: Waiting): void {
    waiting.mustResume = false;
    const ending = this.#run?.resume() ?? this.#run?.listen();
    if (ending) this.#end(ending);
    this.#checkReadiness();
  }

  #begin(tree: CheckedTree, position?: RunPosition): void {
    this.#waiting = undefined;
    if (this.#run) {
      this.#emit({ kind: "runContinued" });
      return;
    }
    this.#emit({ kind: "runStarted", ...(position && { isRestored: true }) });
    try {
      this.#run = new Run(tree, this.blackboard, this.#emit, position);
    } catch (error) {
      this.#end({ outcome: "error", reason: failureOf(error) });
    }
  }

  #hold(reason: Failure): void {
    this.#readiness.reset();
    this.#waiting = undefined;
    this.#pause = reason;
    this.#stopping = new Drain(this.#world, "reported");
    this.#noteChange();
    this.#emit({ kind: "runPaused", reason });
  }

  #noteChange(): void {
    this.revision += 1;
    this.outsideChanges += 1;
  }

  #end(ending: RunEnding): void {
    this.#link.ledger.releaseAll(this.#link.steadyMs);
    this.#readiness.reset();
    this.#waiting = undefined;
    this.#pause = undefined;
    this.#ending = ending;
    this.drivenServers.clear();
    this.#stopping = new Drain(this.#world, "reported");
    this.#noteChange();
    this.#emit({ kind: "runEnded", ...ending });
  }

  #show(tree: CheckedTree): void {
    if (tree !== this.#shown) this.#emit({ kind: "tree", file: tree.file, treeId: tree.treeId, root: tree.root });
    this.#shown = tree;
  }
}
