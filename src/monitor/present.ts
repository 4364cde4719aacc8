// The model's records as a frame has them.
import { isDeepStrictEqual } from "node:util";
import { dateAt } from "../history/clock.js";
import { fateOf } from "../history/goals.js";
import { causeOf, failuresOf, type History, type NodeRecord, type RunRecord, stateOf } from "../history/history.js";
import { describeGoalTrouble } from "../history/wording.js";
import { describeAttempt, describeRunning } from "../runtime/events.js";
import type { Frame, NodeView, RunView, Sections, Time } from "./frame.js";
import type { Dated, ViewState } from "./view-state.js";

const FAILURES_SHOWN = 20;

/** What has changed since a revision of the model. Since 0, that is everything. */
export function frameSince(view: ViewState, revision: number): Frame {
  const { history, sections } = view;
  const isNew = (item: Dated<object>): boolean => item.revision > revision;
  for (const [name, value] of Object.entries(presentSections(view)) as [keyof Sections, unknown][]) {
    const known = sections.get(name)?.value;
    // Each load gives a new tree, and voids the nodes and spans even if it is like the last.
    const isSame = name === "tree" ? known === value : isDeepStrictEqual(known, value);
    if (!isSame) sections.set(name, { value, revision: history.revision });
  }
  const changed = [...sections].flatMap(([name, section]) => (isNew(section) ? [[name, section.value]] : []));
  const nodes = history.nodes.filter((node) => isNew(node) && (revision > 0 || node.standing !== "never tried"));
  return {
    ...Object.fromEntries(changed),
    isWhole: revision === 0,
    run: view.run,
    tick: history.tick,
    stamp: history.stamp,
    timeS: sinceStart(history, history.timeS),
    wallMs: history.dateMs,
    nodes: nodes.map((node) => presentNode(history, node)),
    spans: [...view.spans.values()].filter(isNew),
    lines: view.lines.filter(isNew),
  };
}

/** A time of the model, as a frame counts it. */
export function sinceStart({ firstS }: History, atS: number): number {
  return Math.max(0, atS - firstS);
}

export function presentRun(history: History, { id, state, cause, startS, startDateMs, endS }: RunRecord): RunView {
  return {
    id,
    state,
    cause,
    atS: sinceStart(history, startS),
    wallMs: startDateMs,
    endS: endS && sinceStart(history, endS),
  };
}

function presentSections({ history, loaded, refusal, values, breaks, dates }: ViewState): Partial<Sections> {
  const { tree, run, gap, exitCode, isCutOff } = history;
  const time = (atS: number): Time => ({
    atS: sinceStart(history, atS),
    wallMs: dates.get(atS) ?? Math.round(dateAt(history, atS)),
  });
  const running = history.nodes
    .filter(({ standing }) => standing === "running")
    .map(({ outline: { path }, attempt }) => describeRunning(path, attempt));
  const failures = failuresOf(history)
    .slice(-FAILURES_SHOWN)
    .map(({ uid, node, code, message, count, atS }) => ({ uid, node, code, message, count, ...time(atS) }));
  const shownRun = gap ? undefined : run;
  return {
    ...(tree && { tree }),
    ...(exitCode !== undefined && { exitCode }),
    status: {
      state: stateOf(history),
      waiting_for: shownRun?.waitingFor ?? [],
      running,
      failures,
      reason: causeOf(history),
    },
    latestRun: shownRun
      ? { ...presentRun(history, shownRun), isOld: (shownRun.endRevision ?? Infinity) < loaded.revision }
      : null,
    goals: Array.from(history.goals.values(), (goal) => {
      const { startS, atS, isReplaced, ...summary } = goal;
      return {
        ...summary,
        ...time(atS),
        fate: fateOf(goal),
        troubleText: describeGoalTrouble(goal),
        isOld: startS < loaded.atS,
      };
    }),
    ...(values && { blackboard: values }),
    omittedKeys: history.blackboard?.omittedKeys ?? 0,
    breaks: structuredClone(breaks),
    refusal,
    isCutOff,
  };
}

function presentNode(history: History, node: NodeRecord): NodeView {
  const { uid, standing, isFaded, isCause, tries, attempt, failure } = node;
  return {
    ...{ uid, standing, isFaded, isCause, tries },
    startS: sinceStart(history, node.startS),
    endS: sinceStart(history, node.endS),
    attempt: attempt && describeAttempt(attempt),
    failure: failure && {
      code: failure.code,
      message: failure.message,
      atS: sinceStart(history, failure.atS),
      inputs: Object.entries(failure.inputs).map(([port, value]) => [port, JSON.stringify(value) ?? "null"]),
    },
  };
}
