import { z } from "zod";
import { describeAttempt, type Failure } from "../runtime/events.js";
import type { Halt } from "./halts.js";
import type { RunStory, ToldFailure, ToldGoal } from "./run-story.js";
import { formatDate } from "./runs.js";

/** Of each kind. `--json` has more. */
const SHOWN = 6;
const VALUE_LENGTH = 200;

const stampedPose = z.object({
  header: z.object({ frame_id: z.string() }),
  pose: z.object({ position: z.object({ x: z.number(), y: z.number() }) }),
});

const OUTCOMES = { succeeded: "succeeded", failed: "failed", stopped: "was stopped", error: "ended in an error" };
const NEWS = { SUCCESS: "succeeded", FAILURE: "failed", RUNNING: "started", IDLE: "was reset" };
const FATES = {
  succeeded: "succeeded",
  canceled: "was cancelled, and has ended",
  aborted: "was aborted by its server",
  rejected: "was rejected",
  unknown: "has ended: its server does not hold it",
  unsent: "was never sent",
};

/** A run's story as lines, which may still hold characters that a terminal would act on. */
export function tellStory(story: RunStory): string[] {
  const when = ({ atS, count }: { atS: number; count: number }): string =>
    count > 1 ? `${count} times, last at ${atS.toFixed(1)} s` : `at ${atS.toFixed(1)} s`;
  const goalsOmitted = story.earlierGoals > 0 ? [`(${story.earlierGoals} earlier goals have all ended)`] : [];
  const openGoals = story.goals.filter(({ state }) => state !== "closed");
  const closedGoals = story.goals.filter(({ state }) => state === "closed");
  return [
    ...tellEnding(story),
    ...section("Not recorded", story.gaps, (why) => [why]),
    ...section("Failures", story.failures, (failure) => [
      `${failure.node} ${when(failure)}`,
      `  ${failure.code}: ${failure.message}`,
      ...tellInputs(failure),
    ]),
    ...section("Halts", story.halts, (halt) => [`${tellHalt(halt)}, ${when(halt)}`]),
    ...section("Retries", story.retries, (retry) => [
      `${retry.node} ${{ running: "was", halted: "was halted", failed: "failed", succeeded: "succeeded" }[retry.result]} on ${describeAttempt(retry)}`,
    ]),
    ...section("Errors", story.errors, (error) => [`${error.message.split("\n")[0]} (${when(error)})`]),
    ...section("Goals", closedGoals, tellGoal),
    ...goalsOmitted.map((line) => `  ${line}`),
    ...section("Goals that were not seen to end", openGoals, tellGoal, Infinity),
  ];
}

function tellEnding({ run, tree, outcome, seconds, started, reason, running, waitingFor }: RunStory): string[] {
  const subject = `Run ${run} of ${tree}, begun ${formatDate(Date.parse(started))},`;
  const waiting = waitingFor.length > 0 ? [`It was still waiting for ${waitingFor.join(", ")}.`] : [];
  if (outcome !== "unfinished") {
    return [`${subject} ${OUTCOMES[outcome]} after ${seconds.toFixed(1)} s.`, ...tellReason(reason), ...waiting];
  }
  return [
    `${subject} never ended: the recording breaks off after ${seconds.toFixed(1)} s.`,
    "The node was killed, lost its power or its disk, or is still running; or the file was copied only in part.",
    ...waiting,
    ...section("Running at that point", running, (path) => [path]),
  ];
}

function tellReason(reason: Failure | null): string[] {
  return reason ? [`Cause: ${reason.node && `${reason.node}: `}${reason.code}: ${reason.message}`] : [];
}

function section<Item>(title: string, items: readonly Item[], tell: (item: Item) => string[], limit = SHOWN): string[] {
  if (items.length === 0) return [];
  const heading = items.length > limit ? `${title} (the last ${limit}; --json has more)` : title;
  return ["", heading, ...items.slice(-limit).flatMap((item) => tell(item).map((line) => `  ${line}`))];
}

/** Leaves out ports that were empty. */
function tellInputs({ inputs, keys }: ToldFailure): string[] {
  const values = Object.entries(inputs).flatMap(([port, value]) => {
    const text = tellValue(value);
    const key = Object.hasOwn(keys, port) ? keys[port] : undefined;
    if (key === undefined && (text === '""' || text === "[]")) return [];
    const shown = text.length > VALUE_LENGTH ? `${text.slice(0, VALUE_LENGTH)}...` : text;
    return [`${port}${key === undefined ? "" : ` {${key}}`} = ${shown}`];
  });
  return values.length > 0 ? [`  It read ${values.join(", ")}`] : [];
}

/** A pose is the commonest input, and as JSON it would fill two lines. */
function tellValue(value: unknown): string {
  const { data } = stampedPose.safeParse(value);
  if (data === undefined) return JSON.stringify(value);
  const { x, y } = data.pose.position;
  return `(${x.toFixed(2)}, ${y.toFixed(2)})${data.header.frame_id && ` in ${data.header.frame_id}`}`;
}

function tellHalt({ node, by, after }: Halt): string {
  if (by === null) return `The end of the run halted ${node}`;
  const below = (path: string): string => path.slice(by.length + 1);
  return `${by} halted ${below(node)}${after ? ` when ${below(after.node)} ${NEWS[after.status]}` : ""}`;
}

function tellGoal({ node, server, state, outcome, trouble, afterRestart }: ToldGoal): string[] {
  const fate = outcome === null ? `was last ${state}` : FATES[outcome];
  const line = `${node || "A leftover goal"} on ${server} ${fate}${afterRestart ? ", after the node was restarted" : ""}`;
  return trouble ? [line, `  ${trouble.code}: ${trouble.message}`] : [line];
}
