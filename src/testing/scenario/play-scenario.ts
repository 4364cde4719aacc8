import { MemoryGraph } from "../../adapters/memory/graph.js";
import type { Message } from "../../ros/message.js";
import type { Endpoint } from "../../ros/transport.js";
import type { NodeOutline, RuntimeEvent, Status } from "../../runtime/events.js";
import { narrate } from "../../runtime/narrate.js";
import { parametersSchema } from "../../runtime/parameters.js";
import type { RuntimeOptions } from "../../runtime/runtime.js";
import type { Scenario } from "./read-scenarios.js";
import { ScenarioNode } from "./scenario-node.js";
import { ScriptedWorld } from "./scripted-world.js";

const DEFAULT_RUN_S = 300;
/** Longer than the node waits for silent topics before it starts a run. */
const START_MS = 15_000;
/** Longer than a goal with no answer stays open. */
const DRAIN_MS = 10_000;
const STEP_MS = 10;
/** Late enough that no `age` makes a stamp negative. */
const ROS_START_S = 1_000_000;

/** What a scenario's run did. Names are full ones. */
export interface Happened {
  readonly status: Status;
  readonly hasCrashed: boolean;
  /** From the first run's first tick to the end of the last run. */
  readonly seconds: number;
  /** Each as the node's name and the code. */
  readonly failures: readonly string[];
  readonly endpoints: readonly Endpoint[];
  /** The goals, requests and messages that the node sent. */
  readonly sent: readonly { readonly kind: Endpoint["kind"]; readonly name: string; readonly message: Message }[];
  /** The server of each goal that the node asked to cancel. */
  readonly cancels: readonly string[];
  readonly world: ScriptedWorld;
  readonly values: ReadonlyMap<string, unknown>;
  /** The node's log, with times. */
  readonly log: readonly string[];
}

/** Runs a scenario on the real runtime and on virtual time. Throws a `LoadError` or an `EndpointError`. */
export function playScenario(scenario: Scenario, loading: Pick<RuntimeOptions, "files" | "leaves">): Happened {
  const graph = new MemoryGraph({ rosStartSec: ROS_START_S });
  const blackboard = Object.entries(scenario.blackboard ?? {});
  const parameters = parametersSchema.parse({
    ...scenario.parameters,
    tree: scenario.tree,
    blackboard_files: scenario.blackboard_files,
    enums: scenario.enums,
    blackboard,
  });
  const world = new ScriptedWorld(graph, parameters);
  world.apply(scenario);

  const witness = new Witness();
  const changes = scenario.timeline ?? [];
  const mayRestart = changes.some(({ restart }) => restart);
  const node = new ScenarioNode(graph, { ...loading, parameters, observers: [witness.observe] }, mayRestart);
  const advanceWhile = (limitMs: number, goesOn: () => boolean): void => {
    for (const endMs = graph.nowMs + limitMs; graph.nowMs < endMs && goesOn(); ) graph.advance(STEP_MS);
  };

  advanceWhile(START_MS, () => node.runtime.runs.state === "waiting");
  let hasEnded = false;
  let runsToCome = changes.filter(({ run }) => run).length;
  const timeline = changes.map((change) =>
    graph.after(change.at * 1000, () => {
      world.apply(change);
      node.apply(hasEnded ? { blackboard: change.blackboard } : change);
      if (change.run) runsToCome -= 1;
    }),
  );
  advanceWhile((scenario.run_for ?? DEFAULT_RUN_S) * 1000, () => node.runtime.runs.isUnderWay || runsToCome > 0);
  const { runtime, endpoints } = node;
  const seconds = witness.secondsAt((!runtime.runs.isUnderWay && witness.endS) || runtime.link.nowS);
  if (!runtime.runs.isUnderWay) {
    hasEnded = true;
    advanceWhile(DRAIN_MS, () => runtime.link.ledger.openGoals.length > 0);
    graph.advance(STEP_MS);
  }
  for (const cancel of timeline) cancel();

  const { failures, sent, log } = witness;
  const values = new Map(Array.from(runtime.runs.entries(), ([key, { value }]) => [key, value]));
  const cancels = [...witness.cancelled.values()];
  const { status, isExiting: hasCrashed } = runtime;
  return { status, hasCrashed, seconds, failures, endpoints, sent, cancels, world, values, log };
}

/** Keeps what an expectation can ask about. */
class Witness {
  readonly failures: string[] = [];
  readonly sent: Happened["sent"][number][] = [];
  readonly cancelled = new Map<string, string>();
  readonly log: string[] = [];
  endS: number | undefined;
  #startS: number | undefined;
  readonly #names = new Map<number, string>();
  readonly #goalIds = new Set<string>();
  readonly #narrate = narrate((_, message, { stamp }) => {
    const time = this.#startS === undefined ? "before" : `${this.secondsAt(stamp).toFixed(2)} s`;
    this.log.push(`${time.padStart(8)}  ${message}`);
  });

  secondsAt(stampS: number): number {
    return Math.round((stampS - (this.#startS ?? stampS)) * 1000) / 1000;
  }

  readonly observe = (event: RuntimeEvent): void => {
    if (event.kind === "tree") this.#learnNames(event.root);
    else if (event.kind === "runStarted") this.#startS ??= event.stamp;
    else if (event.kind === "runEnded") this.endS = event.stamp;
    else if (event.kind === "failure") this.failures.push(`${this.#names.get(event.uid)} ${event.code}`);
    else if (event.kind === "command") this.#onCommand(event);
    this.#narrate(event);
  };

  #onCommand({ command, fromTree }: RuntimeEvent & { kind: "command" }): void {
    if (command.kind === "sendGoal") {
      this.#goalIds.add(command.goalId);
      this.sent.push({ kind: "actionClient", name: command.server, message: command.goal });
    } else if (command.kind === "cancelGoal") {
      // The ledger also probes servers, by cancelling an id that is nobody's.
      if (this.#goalIds.has(command.goalId)) this.cancelled.set(command.goalId, command.server);
    } else if (command.kind === "callService") {
      this.sent.push({ kind: "serviceClient", name: command.server, message: command.request });
    } else if (command.kind === "publish" && fromTree) {
      this.sent.push({ kind: "publisher", name: command.topic, message: command.message });
    }
  }

  #learnNames({ uid, name, children }: NodeOutline): void {
    this.#names.set(uid, name);
    for (const child of children) this.#learnNames(child);
  }
}
