import type { Happened } from "../scenario/play-scenario.js";
import type { Scenario } from "../scenario/read-scenarios.js";
import type { Step } from "../scenario/witness.js";
import { type Fault, type FaultSeries, possibleFaults, tickAt, withFaults } from "./faults.js";

/** A run in which a rule broke, or an exception was thrown. */
export interface Violation {
  /** The rule's place in the scenario's list, or -1 for an exception. */
  readonly rule: number;
  /** From the run's first tick. */
  readonly atMs: number;
  readonly faults: readonly Fault[];
}

/** A share of a search: every run that has these faults and `more` later ones. */
export interface Job {
  readonly faults: readonly Fault[];
  readonly more: number;
  /** Set to get back the runs that later faults can be added to. */
  readonly wantsBranches: boolean;
}

export interface JobResult {
  /** With the full number of faults. */
  runs: number;
  /** The earliest for each rule. */
  readonly violations: Violation[];
  /** Each node that was ticked, as its tree's ID and its uid, and each rule that was judged, as its place in the list. */
  readonly reached: Set<string | number>;
  readonly branches: (readonly Fault[])[];
  isComplete: boolean;
}

export interface Explorer {
  readonly scenario: Scenario;
  /** Plays a scenario as a search does. */
  play(scenario: Scenario): Happened;
  isOutOfTime(): boolean;
}

/** What the choice of the next run needs of one that was played. */
interface Trial {
  readonly steps: readonly Step[];
  /** More might have followed its last step. */
  readonly isCutOff: boolean;
  readonly isViolation: boolean;
}

/**
 * Runs cannot be cloned, so each is played from its start with a list of faults. A fault's times fall into intervals
 * between the steps of the run without it. Both ends of each are tried, and wherever they give different sequences of
 * steps the interval is split, down to single ticks. Each further fault is added to the earliest run of each sequence.
 */
export function explore(job: Job, { scenario, play, isOutOfTime }: Explorer): JobResult {
  const result: JobResult = { runs: 0, violations: [], reached: new Set(), branches: [], isComplete: true };

  /** The scenario's own changes divide time as a node's steps do. A fault's are what is being moved. */
  function stepsOf({ witness }: Happened): Step[] {
    return witness.steps.filter(({ timelineIndex = -1 }) => timelineIndex < (scenario.timeline?.length ?? 0));
  }

  function tryOut(faults: readonly Fault[], counts: boolean): Trial {
    const run = play(withFaults(scenario, faults));
    const violation = violationIn(scenario, run, faults);
    if (counts) {
      result.runs += 1;
      for (const { treeId, seen } of run.witness.trees)
        for (const uid of seen.keys()) result.reached.add(`${treeId} ${uid}`);
      for (const [rule, wasJudged] of run.judged.entries()) if (wasJudged) result.reached.add(rule);
      if (violation) keepEarliest(result.violations, violation);
    }
    const isViolation = violation !== undefined;
    return {
      steps: stepsOf(run),
      isViolation,
      isCutOff: isViolation || ["running", "paused", "waiting"].includes(run.status.state),
    };
  }

  function branchFrom(faults: readonly Fault[], more: number): void {
    const parent = play(withFaults(scenario, faults));
    const fromTick = Math.max(0, ...faults.map(({ tick }) => tick));
    // A step between two ticks is first seen by the later one.
    const stepTicks = new Set(stepsOf(parent).map(({ atMs }) => tickAt(atMs + parent.tickPeriodMs - 1e-3, parent)));

    function search(series: FaultSeries): void {
      const trials = new Map<number, Trial>();
      const trial = (index: number): Trial => {
        const made = trials.get(index) ?? tryOut([...faults, series.at(index)], more === 1);
        trials.set(index, made);
        return made;
      };
      const branch = (index: number): void => {
        if (trial(index).isViolation) return;
        if (more > 1) branchFrom([...faults, series.at(index)], more - 1);
        else if (job.wantsBranches) result.branches.push([...faults, series.at(index)]);
      };
      // Most changes of sequence lie in the last ticks before a step, since a cause takes a tick or two to act.
      const split = (first: number, last: number, depth: number): void => {
        if (first === last || stopsForTime() || haveSameSteps(trial(first), trial(last))) return;
        const middle = depth < 2 ? last - 1 : (first + last) >> 1;
        if (last - first === 1) {
          branch(last);
        } else {
          split(first, middle, depth + 1);
          split(middle, last, depth + 1);
        }
      };

      for (const [first, last] of intervalsOf(series.ticks, stepTicks, fromTick).reverse()) {
        if (stopsForTime()) return;
        if (faults.some(({ key }) => key === series.at(first).key)) continue;
        // Another order of the faults covers what comes before the last one, but for a change whose effect is delayed.
        const isEarlier = (series.ticks[last] as number) < fromTick;
        if (isEarlier && (!series.isChange || showsBefore(trial(last), parent, fromTick))) return;
        branch(first);
        split(first, last, 0);
        trials.clear();
      }
    }
    for (const series of possibleFaults(withFaults(scenario, faults), parent)) search(series);
  }

  function stopsForTime(): boolean {
    result.isComplete &&= !isOutOfTime();
    return !result.isComplete;
  }

  if (job.more === 0) tryOut(job.faults, true);
  else branchFrom(job.faults, job.more);
  return result;
}

export function violationIn(scenario: Scenario, run: Happened, faults: readonly Fault[]): Violation | undefined {
  const { broken, hasCrashed, witness } = run;
  const sinceStart = (atMs: number): number => atMs - (witness.startMs ?? 0);
  if (broken) return { rule: scenario.rules.indexOf(broken.rule), atMs: sinceStart(broken.atMs), faults };
  if (!hasCrashed && !witness.thrown) return undefined;
  return { rule: -1, atMs: sinceStart((witness.thrown ?? witness.ending)?.atMs ?? 0), faults };
}

/** Of two that are as early, the one whose faults come latest has the shortest story. */
export function keepEarliest(violations: Violation[], found: Violation): void {
  const index = violations.findIndex(({ rule }) => rule === found.rule);
  const kept = violations[index];
  const rank = ({ faults }: Violation): string => JSON.stringify(faults.map(({ tick, key }) => [1e9 - tick, key]));
  if (kept === undefined) violations.push(found);
  else if (found.atMs < kept.atMs || (found.atMs === kept.atMs && rank(found) < rank(kept))) violations[index] = found;
}

/** The first and last index of each stretch of ticks that no step, nor the last fault, divides. */
function intervalsOf(ticks: readonly number[], stepTicks: ReadonlySet<number>, fromTick: number): [number, number][] {
  const starts = [...stepTicks, fromTick].sort((a, b) => a - b);
  const intervals: [number, number][] = [];
  let passed = 0;
  for (const [index, tick] of ticks.entries()) {
    const before = passed;
    while ((starts[passed] ?? Infinity) <= tick) passed += 1;
    const open = intervals.at(-1);
    if (open && passed === before) open[1] = index;
    else intervals.push([index, index]);
  }
  return intervals;
}

function haveSameSteps(a: Trial, b: Trial): boolean {
  const [shorter, longer] = a.steps.length <= b.steps.length ? [a, b] : [b, a];
  if (a.isViolation !== b.isViolation || (shorter.steps.length < longer.steps.length && !shorter.isCutOff))
    return false;
  return shorter.steps.every(({ what }, index) => what === longer.steps[index]?.what);
}

/** Whether what passes between the node and the world differs, before that tick, from what did in the parent run. */
function showsBefore({ steps }: Trial, parent: Happened, tick: number): boolean {
  const trafficOf = (all: readonly Step[]): string =>
    all
      .flatMap(({ atMs, what, isTraffic }) => (isTraffic && tickAt(atMs, parent) < tick ? `${atMs} ${what}` : []))
      .join();
  return trafficOf(steps) !== trafficOf(parent.witness.steps);
}
