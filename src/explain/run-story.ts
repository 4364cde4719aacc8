import { applyEvent } from "../history/apply-event.js";
import { advanceTo, dateOf } from "../history/clock.js";
import {
  causeOf,
  createHistory,
  failuresOf,
  type GapRecord,
  type GoalRecord,
  type History,
  type HistoryListener,
  type HistoryState,
  type RunRecord,
  runningLeaves,
  stateOf,
} from "../history/history.js";
import type { Recording } from "../record/find-recordings.js";
import { type OnProgress, readHistory } from "../record/read-history.js";
import type { Failure, RunOutcome } from "../runtime/events.js";
import type { Entry } from "./account.js";
import { type ChosenRun, isNewRun } from "./list-runs.js";
import { type RunLists, StoryCollector, type ToldFailure, tellFailure } from "./story-collector.js";

/** Where things stood at the time that `--at` names. */
export interface StoryMoment {
  readonly date: string;
  readonly stamp: number;
  /** Since the run began. */
  readonly atS: number;
  readonly state: HistoryState;
  readonly reason: Failure | null;
  /** The recording ends before that time, so this is its last moment. */
  readonly isAfterEnd: boolean;
  readonly gap: string | null;
  readonly running: readonly { readonly node: string; readonly seconds: number }[];
  /** The nodes that stood as failed in the pass that was under way. */
  readonly failures: readonly ToldFailure[];
  readonly openGoals: readonly GoalRecord[];
}

/** What happened in one run. */
export interface RunStory extends RunLists {
  readonly run: string;
  readonly tree: string;
  readonly treeFile: string;
  readonly recording: string;
  readonly started: string;
  readonly stamp: number;
  readonly seconds: number;
  /** `unfinished` if its end was not recorded. */
  readonly outcome: RunOutcome | "refused" | "unfinished";
  readonly state: RunRecord["state"];
  readonly reason: Failure | null;
  readonly isRestored: boolean;
  /** Whether the recording goes on to the node's exit, if this run is its last. */
  readonly hasExited: boolean;
  /** Of an unfinished run: the leaves that were running at the end. */
  readonly running: readonly string[];
  /** Of a run that never got to tick. */
  readonly waitingFor: readonly string[];
  readonly account: readonly Entry[];
  /** The account stops soon after `at`, and more happened. */
  readonly accountGoesOn: boolean;
  readonly at?: StoryMoment;
}

export function outcomeOf({ state }: RunRecord): RunStory["outcome"] {
  const hasEnded = state !== "waiting" && state !== "running" && state !== "paused" && state !== "not recorded";
  return hasEnded ? state : "unfinished";
}

/** `later` holds the recordings that follow the run's own, where a restarted node may have ended its goals. */
export async function readStory(
  { chosen, time }: Pick<ChosenRun, "chosen" | "time">,
  later: readonly Recording[],
  onProgress?: OnProgress,
): Promise<RunStory> {
  const { recording, run, seconds } = chosen;
  const history = createHistory();
  let story: StoryCollector | undefined;
  let count = 0;
  let lastGap: GapRecord | undefined;
  let stamp = chosen.asked.stamp;
  let at: StoryMoment | undefined;
  const listener: HistoryListener = {
    onStanding: (node, before) => story?.onStanding(node, before),
    onNote(note) {
      if (note.kind === "gap") lastGap = note.gap;
      if (story) story.onNote(note);
      else if (isNewRun(note) && ++count === chosen.number) story = begin(note.run);
      if (note.kind === "started" && note.run === story?.run) stamp = history.stamp;
    },
  };

  function begin(found: RunRecord): StoryCollector {
    const collector = new StoryCollector(history, found);
    if (lastGap && found.startS < lastGap.toS) collector.gaps.push(lastGap.why);
    // Simulated time may have passed that moment before, and jumped back.
    if (time && time.left(history) >= 0) at = undefined;
    return collector;
  }

  for await (const event of readHistory(recording, onProgress)) {
    if (time && !at && time.left({ stamp: event.stamp, dateMs: dateOf(history, event.stamp, event.wallMs) }) < 0) {
      advanceTo(history, history.timeS + Math.min(time.left(history), event.stamp - history.stamp));
      at = momentOf(history, run, false);
      story?.account.mark("<-- the moment that you asked for");
    }
    applyEvent(history, event, listener);
    if (event.kind === "snapshot") story?.catchUp();
    if (event.kind === "end" && event.why && story?.isComplete === false) story.gaps.push(event.why);
    if (story?.isComplete && history.run !== story.run && (at || !time)) break;
  }
  const collector = story as StoryCollector;
  await followGoals(collector, later, onProgress);
  const { entries, goesOn } = collector.account.finish();
  const { id, tree, treeFile, startDateMs, state, cause, isRestored, waitingFor } = collector.run;
  const isLast = history.run === collector.run;
  return {
    ...{ run: id, tree, treeFile, recording: recording[0].file, started: new Date(startDateMs).toISOString(), stamp },
    ...{ seconds, outcome: outcomeOf(collector.run), state, reason: cause, isRestored, waitingFor },
    hasExited: isLast && history.exitCode !== undefined,
    running: isLast ? runningLeaves(history).map(({ outline }) => outline.path) : [],
    ...collector.lists,
    ...{ account: entries, accountGoesOn: goesOn },
    ...(time && { at: at ?? momentOf(history, run, time.left(history) > time.spanS) }),
  };
}

function momentOf(history: History, chosen: RunRecord, isAfterEnd: boolean): StoryMoment {
  // A run that has not ticked yet is timed from its request.
  const run = history.run?.id === chosen.id ? history.run : chosen;
  const { timeS, stamp, dateMs, nodes, gap } = history;
  const standing = failuresOf(history).filter(
    ({ uid }) => nodes[uid - 1]?.standing === "failed" && !nodes[uid - 1]?.isFaded,
  );
  return {
    ...{ date: new Date(dateMs).toISOString(), stamp, atS: timeS - run.startS, isAfterEnd, gap: gap?.why ?? null },
    state: stateOf(history),
    reason: causeOf(history),
    running: runningLeaves(history).map(({ outline, startS }) => ({ node: outline.path, seconds: timeS - startS })),
    failures: standing.map((failure) => tellFailure(history, failure, run)),
    openGoals: [...history.goals.values()].filter(({ state }) => state !== "closed"),
  };
}

async function followGoals(story: StoryCollector, later: readonly Recording[], onProgress?: OnProgress): Promise<void> {
  const listener: HistoryListener = { onNote: (note) => note.kind === "goal" && story.hearAfterRestart(note.goal) };
  for (const recording of later) {
    if (!story.hasOpenGoals) return;
    const history = createHistory();
    for await (const event of readHistory(recording, onProgress)) {
      applyEvent(history, event, listener);
      if (!story.hasOpenGoals) return;
    }
  }
}
