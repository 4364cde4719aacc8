import type { RuntimeEvent } from "../runtime/events.js";
import { type History, type HistoryListener, isUnderWay, note, type RunRecord } from "./history.js";
import { markCause, resetNodes } from "./nodes.js";

type RunEvent = Extract<RuntimeEvent, { kind: `run${string}` }>;

export function applyRunEvent(history: History, event: RunEvent, listener: HistoryListener): void {
  const { timeS, dateMs, revision } = history;
  if (event.kind === "runRefused") {
    const ending = { state: "refused", cause: event.reason, endS: timeS, endRevision: revision } as const;
    note(history, listener, { kind: "refused", run: { ...newRun(history, event.id), ...ending } });
    return;
  }
  const run = runFor(history, event, listener);
  switch (event.kind) {
    case "runStarted":
      Object.assign(run, { startS: timeS, startDateMs: dateMs, isRestored: event.isRestored === true });
      Object.assign(run, { state: "running", waitingFor: [] });
      resetNodes(history, "never tried");
      note(history, listener, { kind: "started", run });
      break;
    case "runPaused":
      Object.assign(run, { state: "paused", cause: event.reason, waitingFor: [] });
      note(history, listener, { kind: "paused", run, reason: event.reason });
      break;
    case "runResumed":
      Object.assign(run, { state: "waiting", cause: null });
      note(history, listener, { kind: "resumed", run });
      break;
    case "runTakenOver":
      note(history, listener, { kind: "takenOver", id: event.id });
      break;
    case "runContinued":
      Object.assign(run, { state: "running", waitingFor: [] });
      break;
    case "runEnded":
      Object.assign(run, { state: event.outcome, cause: event.reason, endS: timeS, endRevision: revision });
      if (event.reason) markCause(history, event.reason, event.outcome === "error");
      note(history, listener, { kind: "ended", run });
  }
}

/** Another run has been found, so the one that was under way has ended in a gap. */
export function closeUnseenRun(history: History, listener: HistoryListener): void {
  const { run } = history;
  if (run === undefined || !isUnderWay(run)) return;
  Object.assign(run, { state: "not recorded", cause: null });
  note(history, listener, { kind: "ended", run });
}

/** The run that an event belongs to. A restored run has no request, and a gap may have hidden one. */
function runFor(history: History, event: RunEvent, listener: HistoryListener): RunRecord {
  const known = history.run;
  const id = String(event.run);
  if (event.kind !== "runRequested" && known?.id === id && isUnderWay(known)) return known;
  closeUnseenRun(history, listener);
  const run = newRun(history, id);
  history.run = run;
  if (event.kind === "runRequested") resetNodes(history, "never tried");
  note(history, listener, { kind: "run", run });
  return run;
}

function newRun({ tree, timeS, dateMs }: History, id: string): RunRecord {
  return {
    ...{ id, tree: tree?.treeId ?? "", treeFile: tree?.file ?? "", state: "waiting", startS: timeS },
    ...{ startDateMs: dateMs, endS: undefined, endRevision: undefined, cause: null, waitingFor: [], isRestored: false },
  };
}
