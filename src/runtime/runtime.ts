import { traceOf } from "../engine/thrown.js";
import { GRACE_MS } from "../goals/server-presence.js";
import type { Transport } from "../ros/transport.js";
import type { TreeFiles } from "../xml/tree-files.js";
import { readBlackboardFiles } from "./blackboard-files.js";
import type { Checkpoint } from "./checkpoint.js";
import { Drain, type DrainUntil, describeUnseen } from "./drain.js";
import { DuplicateNodeGuard } from "./duplicate-node-guard.js";
import {
  describeGoal,
  type EventPayload,
  type Input,
  type LogLevel,
  type Moment,
  type Observer,
  type RuntimeEvent,
  type Status,
} from "./events.js";
import { LoadedTrees } from "./loaded-trees.js";
import { Pacer } from "./pacer.js";
import type { Parameters } from "./parameters.js";
import type { Core, Part, PartFactory } from "./part.js";
import { controlServices } from "./parts/control-services.js";
import { diagnostics } from "./parts/diagnostics.js";
import { eventStream } from "./parts/event-stream.js";
import { executeTree } from "./parts/execute-tree.js";
import { inputTopics } from "./parts/input-topics.js";
import { onFinish } from "./parts/on-finish.js";
import { snapshots } from "./parts/snapshots.js";
import { stopOnCancel } from "./parts/stop-on-cancel.js";
import { Readiness } from "./readiness.js";
import { RosLink } from "./ros-link.js";
import { RunControl } from "./run-control.js";
import { StateKeeper } from "./state-file/keeper.js";
import type { StateStore } from "./state-file/store.js";
import { type CheckedFiles, type CheckedTree, type LeafSource, SUPPLIED_KEYS } from "./tree-loader.js";

const STANDARD_PARTS = [
  stopOnCancel,
  inputTopics,
  onFinish,
  eventStream,
  snapshots,
  controlServices,
  executeTree,
  diagnostics,
];
const REPORTS: readonly PartFactory[] = [eventStream, snapshots, diagnostics];
const EXIT_UNCONFIRMED = 3;
/** A smaller step back of the wall clock is not worth a line in the log. */
const WALL_CLOCK_STEP_S = 0.5;

export interface RuntimeOptions {
  readonly transport: Transport;
  readonly parameters: Parameters;
  /** 16 random hex digits, new for every process. */
  readonly processId: string;
  /** How long discovery is given, at start-up, before any goal may leave. */
  readonly settleMs: number;
  readonly files: TreeFiles;
  readonly leaves: LeafSource;
  readonly checked?: CheckedFiles;
  /** Beyond the standard ones. */
  readonly parts?: readonly PartFactory[];
  readonly observers: readonly Observer[];
  /** Called once the observers have heard all of a step. It may not throw. */
  readonly afterStep?: (runtime: Runtime) => void;
  /** Leaves out the topics on which the node tells of itself, for a search that makes thousands of runs. */
  readonly withoutReports?: boolean;
  /** For the parameter `state_file`. A replay needs none. */
  readonly store?: StateStore | undefined;
  /** For a replay that does not start at the beginning. */
  readonly checkpoint?: Checkpoint | undefined;
}

/** The executive: events go in and commands come out, one step at a time. */
export class Runtime implements Core {
  readonly parameters: Parameters;
  readonly link: RosLink;
  readonly duplicates: DuplicateNodeGuard;
  readonly trees: LoadedTrees;
  readonly runs: RunControl;
  readonly pacer: Pacer;
  readonly stateKeeper: StateKeeper | undefined;
  readonly #options: RuntimeOptions;
  readonly #initialValues: Parameters["blackboard"];
  readonly #observers: Set<Observer>;
  readonly #parts: Part[] = [];
  readonly #unobserved: RuntimeEvent[] = [];
  #seq = 0;
  #exit: { readonly code: number; readonly drain: Drain } | undefined;
  #hasExited = false;

  /** Loads the tree and starts the transport. Throws a `LoadError` or an `EndpointError`, with nothing started. */
  constructor(options: RuntimeOptions) {
    const { transport, parameters, processId } = options;
    const robot = {
      globalFrame: parameters.global_frame,
      robotBaseFrame: parameters.robot_base_frame,
      odomTopic: parameters.odom_topic,
      goalUpdaterTopic: parameters.goal_updater_topic,
      goalsUpdaterTopic: parameters.goals_updater_topic,
      goalReachedTolM: parameters.goal_reached_tol,
      acceptTimeoutS: parameters.accept_timeout,
    };
    this.#options = options;
    this.#initialValues = [
      ...readBlackboardFiles(parameters.blackboard_files, options.files),
      ...parameters.blackboard,
    ];
    this.#observers = new Set(options.observers);
    this.parameters = parameters;
    this.link = new RosLink(transport, robot, processId, parameters, this.emit);
    const { files, leaves, checked, checkpoint } = options;
    this.trees = new LoadedTrees({ link: this.link, parameters, files, leaves, checked, emit: this.emit });
    this.duplicates = new DuplicateNodeGuard(this.link, processId, options.settleMs);
    const readiness = new Readiness(this.link, this.duplicates, parameters.wait_for_active);
    this.runs = new RunControl(this, readiness, parameters.use_sim_time, this.emit);
    this.runs.main = this.load(parameters.tree, parameters.main_tree || undefined);
    this.runs.write(this.#initialValues);
    this.pacer = new Pacer(this);
    this.#parts.push(this.pacer);
    const standard = STANDARD_PARTS.filter((part) => !(options.withoutReports && REPORTS.includes(part)));
    for (const create of [...standard, ...(options.parts ?? [])]) this.#parts.push(create(this));
    if (parameters.use_sim_time)
      this.log("info", "Using simulated time: nothing ticks before the first /clock message.");
    this.stateKeeper = parameters.state_file === "" ? undefined : new StateKeeper(this, options.store);
    if (this.stateKeeper) this.#parts.push(this.stateKeeper);
    else if (parameters.autostart && !checkpoint) this.runs.start();
    if (checkpoint) this.#restore(checkpoint);
    transport.start(this.pacer.tickPeriodMs, (event) => this.step(event));
    this.#notifyObservers();
    options.store?.start((event) => this.step(event));
  }

  get status(): Status {
    return this.runs.status;
  }

  get moment(): Moment {
    return { run: this.runs.id, tick: this.runs.ticks, stamp: this.link.nowS };
  }

  get isExiting(): boolean {
    return this.#exit !== undefined;
  }

  /** Takes one input: the transport's, or its owner's. It never throws, and observers may not call it. */
  step(input: Input): void {
    if (this.#hasExited) return;
    const clocks = this.#options.transport.now();
    const steppedBackS = this.link.setClocks(clocks);
    this.emit({ kind: "input", seq: this.#seq++, input, ...clocks });
    this.#guard(() => this.#handle(input, steppedBackS));
    this.#guard(() => this.#flushGoals());
    const exitCode = this.#dueExitCode();
    for (const part of this.#parts) this.#guard(() => part.flush?.(exitCode !== undefined));
    this.#guard(() => this.#options.transport.pace(this.pacer.next()));
    if (exitCode !== undefined) {
      this.#hasExited = true;
      this.emit({ kind: "exit", code: exitCode });
    }
    this.#notifyObservers();
    this.#options.afterStep?.(this);
  }

  readonly emit = (payload: EventPayload): void => {
    const event = Object.assign(this.moment, payload);
    this.#unobserved.push(event);
    for (const part of this.#parts) part.observe?.(event);
  };

  log(level: LogLevel, message: string): void {
    this.emit({ kind: "log", level, message });
  }

  load(file: string, treeId?: string, knownKeys: readonly string[] = SUPPLIED_KEYS): CheckedTree {
    return this.trees.load(file, treeId, [...knownKeys, ...this.#initialValues.map(([key]) => key)]);
  }

  /** Undefined unless a run waits for its first tick. Call it between steps. */
  checkpoint(): Checkpoint | undefined {
    if (!this.runs.awaitsFirstTick) return undefined;
    const states = this.link.kept.save();
    return { seq: this.#seq, trees: this.trees.save(), states };
  }

  exit(cause: string, exitCode: number, until: DrainUntil = "ended"): void {
    if (this.#exit) return;
    this.#exit = { code: exitCode, drain: new Drain(this, until) };
    this.log("info", `Shutting down: ${cause}`);
    this.#interrupt("SHUTDOWN", `The node shut down: ${cause}`);
  }

  #restore({ seq, trees, states }: Checkpoint): void {
    this.#seq = seq;
    this.trees.restore(trees);
    this.link.kept.restore(states);
  }

  /** With a state file the run can go on later, so it is paused and not ended. */
  #interrupt(code: string, message: string): void {
    if (this.stateKeeper) this.runs.pause(code, message);
    else this.runs.stop(code, message);
  }

  #handle(input: Input, steppedBackS: number): void {
    if (steppedBackS > 0 && this.parameters.use_sim_time) {
      this.link.clockJumpedBack();
      this.log("warn", "ROS time jumped back, so everything heard so far counts as stale.");
      this.runs.stop("CLOCK_JUMP", "Simulated time jumped back.");
    } else if (steppedBackS > WALL_CLOCK_STEP_S) {
      this.log("warn", `The wall clock stepped back ${steppedBackS.toFixed(1)} s. Timers and ages are not affected.`);
    }
    if (input.kind === "shutdown") {
      this.exit(input.cause, input.exitCode, input.afterSearch && "searched");
      return;
    }
    if (input.kind === "stalled") {
      const message = `The node was stuck for ${(input.stalledMs / 1000).toFixed(1)} s, which is over guardian_timeout.`;
      this.log("error", `${message} Look for a leaf or a plugin that blocks, or an overloaded computer.`);
      this.#interrupt("STALLED", message);
      return;
    }
    if (input.kind === "stateRead" || input.kind === "stateSaved") {
      this.stateKeeper?.receive(input);
      return;
    }
    if (!this.#parts.some((part) => part.holdsBack?.(input))) this.link.receive(input);
    if (this.duplicates.mustYield && !this.isExiting) {
      this.log("error", `Another ${this.link.nodeName} is running. Stop it, or give this node a namespace of its own.`);
      this.exit("its name is taken.", 2);
    }
    if (input.kind === "tick") this.runs.tick();
    for (const part of this.#parts) part.handle?.(input);
  }

  #flushGoals(): void {
    this.runs.listen();
    this.stateKeeper?.saveIfDue();
    this.link.flush(this.duplicates.hasSettled && !this.duplicates.seesDuplicate);
    this.runs.settle();
  }

  /** The exit code, once the drain is over. */
  #dueExitCode(): number | undefined {
    const drained = this.#exit?.drain.poll(false, this.stateKeeper !== undefined && this.runs.awaitsAnswers);
    if (this.#exit === undefined || drained === undefined) return undefined;
    const { open, unseenServers } = drained;
    const { steadyMs, startMs } = this.link;
    for (const goal of open) {
      this.log("error", `Exiting with ${describeGoal(goal)} unconfirmed. It may still be running: check the robot.`);
    }
    if (this.#options.settleMs > 0 && steadyMs - startMs < GRACE_MS) {
      this.log("info", "This process was too short-lived to be sure of finding leftover goals from an earlier one.");
    } else if (unseenServers.length > 0) {
      this.log("warn", describeUnseen(unseenServers));
    }
    return open.length > 0 ? EXIT_UNCONFIRMED : this.#exit.code;
  }

  /** A fault of our own must still end in cancelled goals. */
  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.log("error", `Internal error: ${traceOf(error)}`);
      this.link.ledger.releaseAll(this.link.steadyMs);
      this.exit("an internal error.", 1);
    }
  }

  #notifyObservers(): void {
    for (const event of this.#unobserved.splice(0)) {
      for (const observer of this.#observers) {
        try {
          observer(event);
        } catch (error) {
          // A broken recorder or monitor is no reason to stop a robot.
          this.#observers.delete(observer);
          this.log("error", `An observer failed and was removed: ${traceOf(error)}`);
        }
      }
    }
  }
}
