import type { Entry } from "../../engine/blackboard.js";
import { isSameData } from "../../engine/values.js";
import { EMPTY_PATH } from "../../geometry/path.js";
import type { Message } from "../../ros/message.js";
import type { GoalId, RosEvent } from "../../ros/transport.js";
import { describeFailure, type RuntimeEvent } from "../../runtime/events.js";
import { LoadError } from "../../runtime/load-error.js";
import type { Core, Part } from "../../runtime/part.js";
import type { CheckedTree } from "../../runtime/tree-loader.js";
import type { Configuration } from "./configuration.js";
import { Feedback, listenForFeedback } from "./feedback.js";
import { NavigateAction, type Refusal } from "./navigate-action.js";
import { PreemptionTracker } from "./preemption-tracker.js";
import { Results } from "./results.js";
import { RECOVERIES_KEY } from "./settings.js";

const CANCELED = "CANCELED";
const INACTIVE = "The navigator is not active.";

/** The goal that is being served. */
interface Navigation {
  readonly goalId: GoalId;
  readonly action: NavigateAction;
  readonly tree: CheckedTree;
  readonly feedback: Feedback;
  /** Set if it came while the tree was running for another goal. */
  preemption?: PreemptionTracker | undefined;
  /** How often each error code had been written for the goal that it replaced. */
  readonly earlierWrites?: readonly number[];
  /** Set if its run has ended and it needs another. */
  needsRun?: boolean;
}

/** Serves the navigate actions, one goal at a time, by starting runs. */
export class GoalServer implements Part {
  readonly #core: Core;
  readonly #configuration: Configuration;
  readonly #isActive: () => boolean;
  readonly #actions: readonly NavigateAction[];
  readonly #results: Results;
  #current: Navigation | undefined;

  constructor(core: Core, configuration: Configuration, isActive: () => boolean) {
    this.#core = core;
    this.#configuration = configuration;
    this.#isActive = isActive;
    this.#actions = this.#settings.navigators.map((name) => new NavigateAction(core, configuration, name));
    this.#results = new Results(core);
    listenForFeedback(core.link);
    this.#addToCheckpoints();
  }

  /** Throws a `LoadError`. */
  loadDefaultTrees(afresh: boolean): void {
    for (const action of this.#actions) action.load(action.treeOf(), this.#servers, afresh);
  }

  handle(event: RosEvent): void {
    const { link, runs } = this.#core;
    if (this.#current?.needsRun) this.#runAgain(this.#current);
    // The node's own services and topics can start runs too.
    if (!this.#isActive()) runs.stop("INACTIVE", INACTIVE);
    if (event.kind === "goalRequested") this.#onGoal(event);
    if (event.kind === "cancelRequested" && event.goalId === this.#current?.goalId) {
      runs.stop(CANCELED, `The goal on ${event.action} was cancelled.`);
    }
    if (event.kind !== "tick" || this.#current === undefined) return;
    const feedback = this.#current.feedback.next();
    if (feedback) link.send({ kind: "sendFeedback", goalId: this.#current.goalId, feedback });
  }

  observe(event: RuntimeEvent): void {
    const current = this.#current;
    if (current === undefined || current.needsRun) return;
    if (event.kind === "goal") current.preemption?.note(event.goal);
    if (event.kind !== "runEnded") return;
    const arrivedAtOldGoal = event.outcome === "succeeded" && current.preemption?.isDone === false;
    if (arrivedAtOldGoal || event.reason?.code === "RELOADED") current.needsRun = true;
    else this.#conclude(current, event);
  }

  flush(isLast: boolean): void {
    this.#current?.feedback.askForTick();
    this.#results.flush(isLast);
  }

  get #servers(): string[] {
    return this.#actions.map(({ name }) => name);
  }

  get #settings(): Configuration["inForce"] {
    return this.#configuration.inForce;
  }

  get #errorCodes(): Entry[] {
    return this.#settings.error_code_names.map((key) => this.#core.runs.blackboard.entry(key));
  }

  #addToCheckpoints(): void {
    const { link, trees } = this.#core;
    link.checkpoint(
      "navigation",
      () => {
        if (this.#current === undefined) return undefined;
        const { goalId, action, tree, preemption, needsRun = false } = this.#current;
        return { goalId, name: action.name, tree: trees.refer(tree), isPreempting: preemption !== undefined, needsRun };
      },
      (saved) => {
        const action = this.#actions.find(({ name }) => name === saved?.name);
        if (saved === undefined || action === undefined) return;
        const { goalId, isPreempting, needsRun } = saved;
        const tree = trees.find(saved.tree);
        const feedback = new Feedback(this.#core, this.#settings, action);
        const preemption = isPreempting ? new PreemptionTracker(tree, action.goalKey) : undefined;
        this.#current = { goalId, action, tree, feedback, preemption, needsRun };
      },
    );
  }

  #onGoal({ action: name, goalId, goal }: RosEvent & { kind: "goalRequested" }): void {
    const action = this.#actions.find((known) => known.name === name);
    if (action === undefined) return;
    const { link } = this.#core;
    const rejection = this.#whyReject(goalId);
    link.send({ kind: "acceptGoal", goalId, accepted: rejection === undefined });
    const refusal = rejection === undefined ? this.#take(action, goalId, goal) : undefined;
    const message = rejection ?? refusal?.message;
    if (message !== undefined)
      this.#core.emit({ kind: "runRefused", id: goalId, reason: { node: "", code: "REFUSED", message } });
    if (refusal) this.#results.send({ goalId, type: action.type, status: "aborted", ...refusal });
  }

  #whyReject(goalId: GoalId): string | undefined {
    if (!this.#isActive()) return INACTIVE;
    // Loading finds every such tree but one that takes the server's name from the blackboard.
    const isOwn = this.#core.link.ledger.openGoals.some(({ id }) => id === goalId);
    return isOwn ? "It comes from this node's own tree." : undefined;
  }

  /** Gives the reason if it refuses the goal, which then disturbs nothing. */
  #take(action: NavigateAction, goalId: GoalId, goal: Message): Refusal | undefined {
    const { runs } = this.#core;
    const other = this.#current?.action === action ? undefined : this.#current;
    const old = other ? undefined : this.#current;
    const name = action.treeOf(goal);
    if (other && !this.#settings.allow_navigator_preemption) return busy(`on ${other.action.name}`);
    if (old && old.tree.name !== name) return busy(`with the tree ${old.tree.name}`);
    const tree = old?.tree ?? this.#load(action, name);
    if ("code" in tree) return tree;
    const poses = action.place(goal);
    if ("code" in poses) return poses;
    // A running tree may be recovering from what its error codes say.
    const zeroed = [RECOVERIES_KEY, ...(old ? [] : this.#settings.error_code_names)].map((key) => [key, 0] as const);
    const next = { goalId, action, tree, feedback: new Feedback(this.#core, this.#settings, action) };
    if (old) {
      const message = "A newer goal replaced it.";
      this.#results.send({ goalId: old.goalId, type: action.type, status: "aborted", code: 0, message });
      this.#core.emit({ kind: "runTakenOver", id: goalId });
      const isSame = poses.some(
        ([key, value]) => key === action.goalKey && isSameData(value, runs.blackboard.get(key)),
      );
      const preemption = isSame ? old.preemption : new PreemptionTracker(tree, action.goalKey);
      this.#current = { ...next, preemption, earlierWrites: this.#errorCodes.map(({ writes }) => writes) };
    } else {
      if (other) runs.stop("PREEMPTED", `A goal on ${action.name} took over.`);
      this.#start(next);
    }
    runs.write([...zeroed, ...poses]);
    return undefined;
  }

  #load(action: NavigateAction, name: string): CheckedTree | Refusal {
    try {
      return action.load(name, this.#servers);
    } catch (error) {
      if (error instanceof LoadError) return action.refusal("tree", error.message);
      throw error;
    }
  }

  #start(navigation: Navigation): void {
    const { goalId: id, tree } = navigation;
    // Starting ends any other run, and that ending is not this goal's.
    this.#current = undefined;
    this.#core.runs.start({ id, tree, values: [[this.#settings.path_blackboard_id, EMPTY_PATH]] });
    this.#current = navigation;
  }

  #runAgain(navigation: Navigation): void {
    const { goalId, action, feedback } = navigation;
    const tree = this.#isActive() ? this.#load(action, navigation.tree.name) : { code: 0, message: INACTIVE };
    if (!("code" in tree)) {
      this.#start({ goalId, action, tree, feedback });
      return;
    }
    this.#current = undefined;
    this.#core.runs.stop("STOPPED", tree.message);
    this.#results.sendOnceStopped({
      goalId,
      type: action.type,
      status: "aborted",
      ...tree,
      fields: action.resultFields(false),
    });
  }

  #conclude(
    { goalId, action, earlierWrites }: Navigation,
    { outcome, reason }: RuntimeEvent & { kind: "runEnded" },
  ): void {
    const own = this.#errorCodes.filter(({ writes }, index) => writes !== earlierWrites?.[index]);
    const codes = own.map(({ value }) => Number(value)).filter(isErrorCode);
    const wasCanceled = outcome === "stopped" && reason?.code === CANCELED;
    this.#current = undefined;
    this.#results.sendOnceStopped({
      goalId,
      type: action.type,
      status: outcome === "succeeded" ? outcome : wasCanceled ? "canceled" : "aborted",
      code: outcome === "failed" && codes.length > 0 ? Math.min(...codes) : 0,
      message: reason && !wasCanceled ? describeFailure(reason) : "",
      fields: action.resultFields(outcome === "succeeded"),
    });
  }
}

function busy(which: string): Refusal {
  return { code: 0, message: `A goal ${which} is under way. Cancel it first.` };
}

function isErrorCode(value: number): boolean {
  return Number.isInteger(value) && value > 0 && value < 2 ** 16;
}
