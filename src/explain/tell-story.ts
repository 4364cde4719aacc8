import { describeFate, describeGoalTrouble, RUN_STATES } from "../history/wording.js";
import { describeFailure, type Failure } from "../runtime/events.js";
import { type Entry, lastLine } from "./account.js";
import { nameGoal } from "./account-writer.js";
import { formatDate, formatTimeOfDay } from "./parse-time.js";
import type { RunStory, StoryMoment } from "./run-story.js";
import type { ToldFailure, ToldGoal } from "./story-collector.js";

/** Of each kind. `--json` has more. */
const SHOWN = 6;

/** A run's story as lines, which may still hold characters that a terminal would act on. */
export function tellStory(story: RunStory): string[] {
  if (story.state === "refused") {
    const date = formatDate(Date.parse(story.started));
    return [`A goal (id ${story.run}) was refused at ${date}, and started no run.`, ...tellReason(story.reason)];
  }
  const hasOmissions = story.accountGoesOn || story.account.some(({ omitted }) => omitted > 0);
  const openGoals = story.goals.filter(({ state }) => state !== "closed");
  const laterGoals = story.goals.filter(({ state, afterRestart }) => state === "closed" && afterRestart);
  return [
    ...tellEnding(story),
    ...(story.at ? tellMoment(story.at, story) : []),
    ...section("Not recorded", story.gaps, (why) => [why]),
    ...section("What happened", tellAccount(story), (line) => [line], Infinity),
    ...section("Failures", hasOmissions || story.gaps.length > 0 ? story.failures : [], tellFailure),
    ...section("Goals that ended after the node was restarted", laterGoals, tellGoal, Infinity),
    ...section("Goals that were not seen to end", openGoals, tellGoal, Infinity),
  ];
}

/** A length of time, to the tenth of a second while that matters. */
export function formatDuration(seconds: number): string {
  if (seconds < 600) return `${seconds.toFixed(1)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60
    ? `${minutes} min ${Math.floor(seconds % 60)} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function tellEnding(story: RunStory): string[] {
  const { run, tree, state, reason, running, waitingFor } = story;
  const [date, length] = [formatDate(Date.parse(story.started)), formatDuration(story.seconds)];
  const subject = `Run ${run} of ${tree}, ${story.isRestored ? "taken up after a restart" : "begun"} ${date},`;
  const waiting = waitingFor.length > 0 ? [`It was still waiting for ${waitingFor.join(", ")}.`] : [];
  if (state === "not recorded") return [`${subject} ${RUN_STATES[state]}. It was last seen after ${length}.`];
  if (story.outcome !== "unfinished") {
    const read = story.failures.findLast(({ node, code }) => node === reason?.node && code === reason.code)?.read;
    return [`${subject} ${RUN_STATES[state]} after ${length}.`, ...tellReason(reason), ...indent([read]), ...waiting];
  }
  const toStart = state === "paused" ? "To start again when it is resumed" : "Running at that point";
  return [
    ...(story.hasExited
      ? [`${subject} was paused when the node exited, after ${length}.`]
      : [
          `${subject} never ended: the recording breaks off after ${length}${state === "paused" ? ", in a pause" : ""}.`,
          "The node was killed, lost its power or its disk, or is still running; or the file was copied only in part.",
        ]),
    ...tellReason(reason),
    ...waiting,
    ...section(toStart, running, (path) => [path]),
  ];
}

function tellMoment(at: StoryMoment, story: RunStory): string[] {
  const { state, atS, reason } = at;
  const date = formatDate(Date.parse(at.date));
  if (at.isAfterEnd) return ["", `That time was not recorded: the recording ends at ${date}.`];
  if (state === "not recorded") return ["", `${date} was not recorded: ${at.gap}.`];
  const isOver = story.outcome !== "unfinished" && atS >= story.seconds;
  const heading = isOver
    ? `At ${date} that was ${formatDuration(atS - story.seconds)} ago, and the node's state was ${state}.`
    : atS < 0
      ? `At ${date} the run was ${state}.`
      : `At ${date}, ${formatDuration(atS)} into the run, it was ${state}.`;
  const goals = at.openGoals.flatMap((goal) => [
    `${nameGoal(goal)} ${describeFate(goal)}`,
    ...indent([describeGoalTrouble(goal)]),
  ]);
  if (isOver) return ["", heading, ...indent(goals)];
  return [
    "",
    heading,
    ...indent([
      ...tellReason(reason),
      ...at.running.map(({ node, seconds }) => `${node} had begun ${formatDuration(seconds)} before`),
      ...goals,
      ...at.failures.slice(-SHOWN).flatMap(tellFailure),
    ]),
  ];
}

type Row = readonly [timeOfDay: string, sinceStart: string, text: string];

function tellAccount({ account, accountGoesOn }: RunStory): string[] {
  /** Details are not told again while they stay the same. */
  const told = new Map<string, string>();

  function rowsOf(entry: Entry, margin: string): Row[] {
    const { key, count, last, omitted } = entry;
    const time = [formatTimeOfDay(entry.firstDateMs), formatDuration(entry.firstS)] as const;
    const until = `${count} times, until ${formatTimeOfDay(lastLine(entry).dateMs)}`;
    const before: Row[] = omitted > 0 ? [["...", "", `(${omitted} left out; --at TIME shows them)`]] : [];
    if (Array.isArray(last)) {
      const stretch = last.flatMap((each) => rowsOf(each, `${margin}| `));
      return [...before, [...time, `${margin}${until}. The last time:`], ...stretch];
    }
    const details = told.get(key) === last.details.join() ? [] : last.details;
    told.set(key, last.details.join());
    return [
      ...before,
      [...time, `${margin}${last.text}${count > 1 ? ` (${until})` : ""}`],
      ...details.map((detail): Row => ["", "", `${margin}  ${detail}`]),
    ];
  }

  const rows = account.flatMap((entry) => rowsOf(entry, ""));
  const width = Math.max(...rows.map(([, sinceStart]) => sinceStart.length));
  const lines = rows.map(([date, sinceStart, text]) => `${date.padEnd(8)}  ${sinceStart.padStart(width)}  ${text}`);
  return accountGoesOn ? [...lines, "(more followed)"] : lines;
}

function tellReason(reason: Failure | null): string[] {
  return reason ? [`Cause: ${describeFailure(reason)}`] : [];
}

function tellFailure({ node, code, message, read, atS, count }: ToldFailure): string[] {
  const when = `${count > 1 ? `${count} times, last ` : ""}at ${formatDuration(atS)}`;
  return [`${node} failed ${when}`, ...indent([`${code}: ${message}`, read])];
}

function tellGoal(goal: ToldGoal): string[] {
  const fate = goal.state === "closed" ? describeFate(goal) : `was last ${goal.state}`;
  return [`${nameGoal(goal)} ${fate}`, ...indent([describeGoalTrouble(goal)])];
}

function section<Item>(title: string, items: readonly Item[], tell: (item: Item) => string[], limit = SHOWN): string[] {
  if (items.length === 0) return [];
  const heading = items.length > limit ? `${title} (the last ${limit}; --json has more)` : title;
  return ["", heading, ...indent(items.slice(-limit).flatMap(tell))];
}

function indent(lines: readonly (string | undefined)[]): string[] {
  return lines.flatMap((line) => (line === undefined ? [] : `  ${line}`));
}
