import { show } from "../scenario/match.js";
import { DEFAULT_RUN_S, type Happened } from "../scenario/play-scenario.js";
import {
  type Change,
  FAULT_KINDS,
  type FaultKind,
  type Scenario,
  type TimedChange,
} from "../scenario/read-scenarios.js";
import type { ScriptPlace } from "../scenario/scripted-world.js";
import { strayName } from "../scenario/stray-names.js";
import { writeWorld } from "../scenario/write-scenario.js";

export const DEFAULT_FAULTS: readonly FaultKind[] = FAULT_KINDS.slice(0, 4);
/** Over the default of `accept_timeout`. */
const LATE_ACCEPT_S = 3;
const RESUME_AFTER_S = 1;

/** One thing that goes wrong, as an edit of a scenario. It is plain data, so that another process can play it. */
export type Fault = {
  /** Counted from the run's first. */
  readonly tick: number;
  /** Two faults with the same one are never combined. */
  readonly key: string;
  readonly text: string;
} & (
  | { readonly changes: readonly TimedChange[] }
  | { readonly table: "actions" | "services"; readonly place: ScriptPlace; readonly patch: object }
);

/** The same fault at each time at which it could happen in one run. */
export interface FaultSeries {
  /** In order. */
  readonly ticks: readonly number[];
  /** Set for a change in the world, whose effect may come long after it. */
  readonly isChange: boolean;
  at(index: number): Fault;
}

/** The ordinary scenario in which these things go wrong. */
export function withFaults(scenario: Scenario, faults: readonly Fault[]): Scenario {
  let edited = scenario;
  for (const fault of faults) {
    const timeline = edited.timeline ?? [];
    if ("changes" in fault) {
      edited = { ...edited, timeline: [...timeline, ...fault.changes] };
      continue;
    }
    const index = fault.place.timelineIndex;
    edited =
      index === undefined
        ? patched(edited, fault)
        : { ...edited, timeline: timeline.with(index, patched(timeline[index] as TimedChange, fault)) };
  }
  return edited;
}

function patched<World extends Change>(
  world: World,
  { table, place, patch }: Extract<Fault, { patch: object }>,
): World {
  const scripts: readonly object[] = world[table]?.[place.name] ?? [];
  const turns = Array.from({ length: Math.max(scripts.length, place.turn + 2) }, (_, turn) => ({
    ...(scripts[turn] ?? scripts.at(-1)),
    ...(turn === place.turn && patch),
  }));
  return { ...world, [table]: { ...world[table], [place.name]: turns } };
}

/** The tick at or before a time on the graph's clock. */
export function tickAt(atMs: number, { originMs, tickPeriodMs }: Pick<Happened, "originMs" | "tickPeriodMs">): number {
  return Math.max(0, Math.floor((atMs - originMs) / tickPeriodMs + 1e-6));
}

/** Everything that could go wrong in the run of a scenario. */
export function possibleFaults(scenario: Scenario, run: Happened): FaultSeries[] {
  const kinds = new Set(scenario.faults ?? DEFAULT_FAULTS);
  const secondsOf = (ticks: number): number => Math.round(ticks * run.tickPeriodMs * 1000) / 1e6;
  const lastTick = tickAt((run.witness.startMs ?? 0) + run.seconds * 1000, run);
  const everyTick = range(0, lastTick);
  const series: FaultSeries[] = [];

  function addChange(key: string, text: string, change: Change, later?: Change): void {
    const changes = (at: number): TimedChange[] => [
      { at, ...change },
      ...(later ? [{ at: at + RESUME_AFTER_S, ...later }] : []),
    ];
    series.push({
      // The next run may also start after this one has ended, with what that has left behind.
      ticks: change.run
        ? range(0, tickAt(run.originMs + (scenario.run_for ?? DEFAULT_RUN_S) * 1000, run) - 1)
        : everyTick,
      isChange: true,
      at: (tick) => ({ tick, key: later ? `${key} ${tick}` : key, text, changes: changes(secondsOf(tick)) }),
    });
  }

  for (const [index, change] of (scenario.anytime ?? []).entries())
    addChange(`anytime ${index}`, describeChange(change), change);
  const worlds: Change[] = [scenario, ...(scenario.timeline ?? [])];
  const used = (
    table: "actions" | "services" | "topics",
    kind: "actionClient" | "serviceClient" | "subscription",
  ): string[] =>
    [
      ...new Set(
        worlds.flatMap((world) =>
          Object.entries(world[table] ?? {})
            .filter(([, script]) => script && !("rate" in script && script.rate === 0))
            .map(([name]) => name),
        ),
      ),
    ].filter((name) => strayName(name, [kind], run) === undefined);
  if (kinds.has("silence")) {
    for (const name of used("topics", "subscription"))
      addChange(`silence ${name}`, `${name} falls silent`, { topics: { [name]: null } });
    if (worlds.some(({ robot }) => robot) && !strayName("/tf", ["subscription"], run))
      addChange("silence /tf", "TF falls silent", { robot: null });
  }
  if (kinds.has("dead_server")) {
    for (const name of used("actions", "actionClient"))
      addChange(`kill ${name}`, `the server of ${name} dies`, { actions: { [name]: null } });
    for (const name of used("services", "serviceClient"))
      addChange(`kill ${name}`, `the server of ${name} dies`, { services: { [name]: null } });
  }
  if (kinds.has("restart"))
    addChange(
      "restart",
      `the node is killed, starts again, and is resumed after ${RESUME_AFTER_S} s`,
      { restart: true },
      { resume: true },
    );

  for (const { seen, script, place } of run.world.goals) {
    if (script.reject) continue;
    const goal = `${place.name} ${place.timelineIndex} ${place.turn}`;
    const received = tickAt(seen.receivedAtMs, run);
    const add = (kind: FaultKind, ticks: number[], text: string, patch: (index: number) => object): void => {
      if (!kinds.has(kind) || ticks.length === 0) return;
      const fault = { key: `${kind} ${goal}`, text: `${place.name} ${text}`, table: "actions", place } as const;
      series.push({
        ticks,
        isChange: false,
        at: (each) => ({ ...fault, tick: ticks[each] as number, patch: patch(each) }),
      });
    };
    add("reject", [received], "rejects this goal", () => ({ reject: true }));
    if (script.accept_after < LATE_ACCEPT_S)
      add("late_accept", [received], `takes ${LATE_ACCEPT_S} s to accept this goal`, () => ({
        accept_after: LATE_ACCEPT_S,
      }));
    const ended = seen.endedAtMs === undefined ? lastTick : tickAt(seen.endedAtMs, run);
    if (seen.cancels > 0 && script.cancel === "accept")
      add("refuse_cancel", [ended], "refuses to cancel", () => ({ cancel: "refuse" }));
    const accepted = tickAt(seen.receivedAtMs + script.accept_after * 1000, run);
    add("abort", range(accepted, Math.min(ended, lastTick)), "aborts its goal", (ticks) => ({
      duration: Math.min(secondsOf(ticks), script.duration),
      outcome: "aborted",
      result: {},
    }));
  }

  const answered = run.world.calls.filter(({ script }) => script.delay < Infinity && kinds.has("no_answer"));
  for (const name of new Set(answered.map(({ place }) => place.name))) {
    const calls = answered.filter(({ place }) => place.name === name);
    const ticks = calls.map(({ atMs }) => tickAt(atMs, run));
    const at = (index: number): Fault => {
      const { place } = calls[index] as (typeof calls)[number];
      const key = `no_answer ${name} ${place.timelineIndex} ${place.turn}`;
      return {
        tick: ticks[index] as number,
        key,
        text: `${name} never answers this call`,
        table: "services",
        place,
        patch: { delay: Infinity },
      };
    };
    series.push({ ticks, isChange: false, at });
  }
  return series;
}

function range(first: number, last: number): number[] {
  const numbers: number[] = [];
  for (let each = first; each <= last; each++) numbers.push(each);
  return numbers;
}

function describeChange({ topics = {}, blackboard = {}, actions, services, ...others }: Change): string {
  const scripts = Object.values(writeWorld({ actions, services })).flatMap((table) => Object.entries(table ?? {}));
  return [
    ...scripts.map(([name, script]) =>
      script === "off" ? `the server of ${name} dies` : `${name} answers from now on with ${show(script, 100)}`,
    ),
    ...Object.entries(topics).map(([name, script]) =>
      script ? `${name} says ${show(script.message, 80)}` : `${name} falls silent`,
    ),
    ...Object.entries(blackboard).map(([key, value]) => `${key} becomes ${show(value, 80)}`),
    ...Object.entries(others).map(([key, value]) => (value === true ? `a ${key} comes` : `${key}: ${show(value, 80)}`)),
  ].join(", and ");
}
