import { MemoryGraph } from "../../adapters/memory/graph.js";
import type { Endpoint } from "../../ros/transport.js";
import type { Observer, Status } from "../../runtime/events.js";
import { narrate } from "../../runtime/narrate.js";
import { parametersSchema } from "../../runtime/parameters.js";
import type { RuntimeOptions } from "../../runtime/runtime.js";
import type { Scenario } from "./read-scenarios.js";
import { type BrokenRule, type RuleView, RuleWatch } from "./rules.js";
import { ScenarioNode } from "./scenario-node.js";
import { ScriptedWorld } from "./scripted-world.js";
import { showTime } from "./story.js";
import { Witness } from "./witness.js";

export const DEFAULT_RUN_S = 300;
/** Longer than the node waits for silent topics before it starts a run. */
const START_MS = 15_000;
/** Longer than a goal with no answer stays open. */
const DRAIN_MS = 10_000;
const STEP_MS = 10;
/** Late enough that no `age` makes a stamp negative. */
const ROS_START_S = 1_000_000;

export type Loading = Pick<RuntimeOptions, "files" | "leaves" | "checked"> & { readonly hasPlugins: boolean };

/** What a scenario's run did. Names are full ones. */
export interface Happened {
  readonly status: Status;
  readonly hasCrashed: boolean;
  /** The time on the graph's clock from which the timeline counts. */
  readonly originMs: number;
  readonly tickPeriodMs: number;
  /** From the first run's first tick to the end of the last run. */
  readonly seconds: number;
  /** The first rule of `never` to be broken. */
  readonly broken: BrokenRule | undefined;
  /** For each rule, whether all that it reads ever had a value. */
  readonly judged: readonly boolean[];
  /** The places in the timeline of the changes that came before the test had ended. */
  readonly played: ReadonlySet<number>;
  readonly endpoints: readonly Endpoint[];
  readonly witness: Witness;
  readonly world: ScriptedWorld;
  readonly values: ReadonlyMap<string, unknown>;
  /** The keys of the root blackboard that anything has named. */
  readonly keys: ReadonlySet<string>;
  /** The node's log, with times, until a rule is broken. Empty in a search. */
  readonly log: readonly string[];
}

/**
 * Runs a scenario on the real runtime and on virtual time. Throws a `LoadError` or an `EndpointError`.
 * `isSearch` gives the same run sooner: it skips quiet time, makes no reports, and ends once a rule is broken.
 */
export function playScenario(scenario: Scenario, loading: Loading, isSearch = false): Happened {
  const graph = new MemoryGraph({ rosStartSec: ROS_START_S });
  const parameters = parametersSchema.parse({
    ...scenario.parameters,
    tree: scenario.tree,
    blackboard_files: scenario.blackboard_files,
    enums: scenario.enums,
    blackboard: Object.entries(scenario.blackboard ?? {}),
  });
  const witness = new Witness(graph);
  const world = new ScriptedWorld(graph, parameters, witness);
  world.apply(scenario);

  const view: RuleView = {
    key: (key) => node.runtime.runs.blackboard.get(key),
    running: (name) => witness.running.some((each) => each.name === name || each.id === name || each.path === name),
    live: (name) => (world.servers.get(world.resolve(name))?.live.length ?? 0) > 0,
    last: (name) => world.tally(name).last,
    count: (name) => world.tally(name).count,
  };
  const watches = scenario.rules.map((rule) => new RuleWatch(rule, view, parameters.enums));
  const tallied = scenario.rules
    .flatMap(({ asks }) => asks)
    .filter(({ callee }) => callee === "last" || callee === "count");
  const tallies = tallied.map(({ name }) => world.tally(name));
  let broken: BrokenRule | undefined;
  let checked = -1;
  function checkRules(isLast = false): void {
    const revision = tallies.reduce((sum, { count }) => sum + count, witness.revision);
    if (witness.startMs === undefined || broken || (revision === checked && !isLast)) return;
    checked = revision;
    for (const watch of watches) {
      const found = watch.check(graph.nowMs);
      if (found && found.atMs < (broken?.atMs ?? Infinity)) broken = found;
    }
  }
  world.onChange = checkRules;

  const log: string[] = [];
  const changes = scenario.timeline ?? [];
  const writeLog = logTo(log, graph, witness);
  const observers: Observer[] = isSearch ? [witness.observe] : [witness.observe, (event) => broken ?? writeLog(event)];
  // How soon a dead server is noticed depends on when it was last probed.
  const killsServer = changes.some(({ actions = {} }) => Object.values(actions).includes(null));
  const node = new ScenarioNode(graph, {
    runtime: { ...loading, parameters, observers, withoutReports: isSearch },
    mayRestart: changes.some(({ restart }) => restart),
    skipsQuietTime: isSearch && !killsServer,
    hasPlugins: loading.hasPlugins,
    witness,
    afterStep: checkRules,
  });
  const advanceWhile = (limitMs: number, goesOn: () => boolean): void => {
    for (const endMs = graph.nowMs + limitMs; graph.nowMs < endMs && goesOn() && !(isSearch && broken); ) {
      const idleMs = Math.min(graph.nextDueMs, endMs) - graph.nowMs;
      graph.advance(Math.max(1, Math.ceil(idleMs / STEP_MS)) * STEP_MS);
    }
  };

  advanceWhile(START_MS, () => node.runtime.runs.state === "waiting");
  const originMs = graph.nowMs;
  let hasEnded = false;
  const played = new Set<number>();
  let runsToCome = changes.filter(({ run }) => run).length;
  const tickPeriodMs = 1000 / parameters.tick_rate_hz;
  // A pause stops the run's clock where the last tick left it, and a restart finds what the last save left.
  const lastRestartS = Math.max(...changes.map(({ at, restart }) => (restart ? at : -Infinity)));
  const wakeUps = changes.flatMap(({ at, pause }) =>
    pause
      ? graph.after(Math.max(0, at * 1000 - 2 * tickPeriodMs), () => node.stayAwakeUntil(originMs + at * 1000))
      : [],
  );
  const stayAwakeForRestart = (): void => node.stayAwakeUntil(originMs + lastRestartS * 1000);
  if (lastRestartS >= 0) stayAwakeForRestart();
  const timeline = changes.map((change, index) =>
    graph.after(Math.round(change.at * 1e6) / 1000, () => {
      witness.noteChange(index);
      world.apply(change, index);
      node.apply(hasEnded ? { blackboard: change.blackboard } : change);
      if (!hasEnded) played.add(index);
      if (change.restart) stayAwakeForRestart();
      if (change.run) runsToCome -= 1;
    }),
  );
  const lengthMs = (scenario.run_for ?? DEFAULT_RUN_S) * 1000;
  advanceWhile(lengthMs, () => node.runtime.runs.isUnderWay || runsToCome > 0);
  const { runtime, endpoints } = node;
  const endMs = (runtime.runs.isUnderWay ? undefined : witness.ending?.atMs) ?? graph.nowMs;
  if (!runtime.runs.isUnderWay) {
    hasEnded = true;
    advanceWhile(DRAIN_MS, () => runtime.link.ledger.openGoals.length > 0);
    graph.advance(STEP_MS);
    // What a run leaves behind, such as a tool that is still on, can break a rule later.
    const limitMs = originMs + lengthMs;
    const isDue = ({ dueMs }: RuleWatch): boolean => graph.nowMs < dueMs && dueMs <= limitMs;
    advanceWhile(limitMs - graph.nowMs, () => !broken && watches.some(isDue));
  }
  for (const cancel of [...timeline, ...wakeUps]) cancel();
  checkRules(true);

  return {
    status: runtime.status,
    hasCrashed: runtime.isExiting,
    originMs,
    tickPeriodMs,
    seconds: Math.round(endMs - (witness.startMs ?? endMs)) / 1000,
    broken,
    played,
    judged: watches.map(({ wasJudged }) => wasJudged),
    endpoints,
    witness,
    world,
    values: new Map(Array.from(runtime.runs.entries(), ([key, { value }]) => [key, value])),
    keys: new Set([...runtime.runs.blackboard.ownEntries.keys(), ...runtime.runs.main.reads]),
    log,
  };
}

function logTo(log: string[], graph: MemoryGraph, witness: Witness): Observer {
  return narrate((_, message) => log.push(`${showTime(graph.nowMs, witness).padStart(8)}  ${message}`));
}
