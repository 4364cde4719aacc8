import { chooseRun, listRuns, type RunChoice, type RunListing, shortIds } from "../../explain/list-runs.js";
import { formatDate } from "../../explain/parse-time.js";
import { outcomeOf, readStory } from "../../explain/run-story.js";
import { formatDuration, tellStory } from "../../explain/tell-story.js";
import { findRecordings, type Recording } from "../../record/find-recordings.js";
import { RecordingError } from "../../record/recording-error.js";
import { describeFailure } from "../../runtime/events.js";
import { drawTable } from "../draw-table.js";
import { printLines } from "../print-lines.js";
import { showProgress } from "../progress.js";

const OTHERS_SHOWN = 5;
const HEADINGS = ["Run", "Began", "Lasted", "Outcome", "Cause"];

interface WhyOptions extends RunChoice {
  readonly list?: boolean;
  readonly json?: boolean;
}

/** Explains one run of a recording, or of a folder of them, or lists them all. */
export async function why(place: string, options: WhyOptions = {}): Promise<number> {
  const recordings = await findRecordings([place]);
  await (options.list ? list : explain)(recordings, options);
  return 0;
}

async function explain(recordings: readonly Recording[], options: WhyOptions): Promise<void> {
  const progress = showProgress();
  const choice = await chooseRun(recordings, options, progress);
  const { chosen, all, laterGaps } = choice;
  const { node } = chosen.recording[0].header;
  const later = recordings.slice(recordings.indexOf(chosen.recording) + 1);
  const story = await readStory(
    choice,
    later.filter(([{ header }]) => header.node === node),
    progress,
  );
  if (options.json) {
    console.log(JSON.stringify({ v: 1, node, ...story, laterGaps, recordings: recordings.length }));
    return;
  }
  const among = recordings.length > 1 ? ` It is one of ${recordings.length} recordings there.` : "";
  const hasOthers = all.length > 1 || recordings.length > 1;
  printLines([
    ...tellStory(story),
    "",
    `From ${story.recording}, recorded by ${node}.${among}`,
    ...tellOfOthers(all, chosen),
    ...(hasOthers ? ["--list shows every run. Choose one with --run ID, or a moment with --at TIME."] : []),
    ...laterGaps.map((gap) => `A later run may be missing: ${gap}.`),
  ]);
}

async function list(recordings: readonly Recording[], { json }: WhyOptions): Promise<void> {
  const progress = showProgress();
  const found = [];
  for (const recording of recordings) found.push({ recording, ...(await listRuns(recording, progress)) });
  const all = found.flatMap(({ runs }) => runs);
  const gaps = found.flatMap((each) => each.gaps);
  if (all.length === 0 && gaps.length > 0) throw new RecordingError(gaps.join("; "));
  if (json) {
    console.log(JSON.stringify({ v: 1, runs: all.map(toJson), gaps }));
    return;
  }
  const shorten = shortIds(all);
  const lines = found.flatMap(({ recording: [{ file, header }], runs, gaps }) => [
    `${file}, recorded by ${header.node}: ${countRuns(runs)}.`,
    ...tableOf(runs, shorten),
    ...gaps.map((gap) => `  Not recorded: ${gap}`),
    "",
  ]);
  printLines(lines.slice(0, -1));
}

function tellOfOthers(all: readonly RunListing[], chosen: RunListing): string[] {
  if (all.length === 1) return [];
  const troubled = all.filter((other) => other !== chosen && other.run.state !== "succeeded");
  const which = troubled.length > OTHERS_SHOWN ? `The last ${OTHERS_SHOWN} others` : "The others";
  return [
    `It holds ${countRuns(all)}.${troubled.length > 0 ? ` ${which} that did not succeed:` : ""}`,
    ...tableOf(troubled.slice(-OTHERS_SHOWN), shortIds(all)),
  ];
}

/** As in "383 runs: 381 succeeded, 2 failed". */
function countRuns(listings: readonly RunListing[]): string {
  if (listings.length < 2) return listings.length === 0 ? "no run" : "1 run";
  const counts = new Map<string, number>();
  for (const { run } of listings) counts.set(outcomeOf(run), (counts.get(outcomeOf(run)) ?? 0) + 1);
  return `${listings.length} runs (${Array.from(counts, ([outcome, count]) => `${count} ${outcome}`).join(", ")})`;
}

function tableOf(listings: readonly RunListing[], shorten: (id: string) => string): string[] {
  if (listings.length === 0) return [];
  const rows = listings.map(({ run, seconds }) => [
    shorten(run.id),
    formatDate(run.startDateMs),
    formatDuration(seconds),
    outcomeOf(run) === "unfinished" && run.state === "paused" ? run.state : outcomeOf(run),
    run.cause ? describeFailure({ ...run.cause, node: run.cause.node.split("/").at(-1) ?? "" }) : "",
  ]);
  return drawTable([HEADINGS, ...rows], [2]).map((line) => `  ${line}`);
}

function toJson({ run, recording, asked, seconds }: RunListing): object {
  const { id, tree, startDateMs, state, cause } = run;
  const started = new Date(startDateMs).toISOString();
  const [{ file, header }] = recording;
  return {
    run: id,
    tree,
    node: header.node,
    recording: file,
    started,
    askedStamp: asked.stamp,
    seconds,
    outcome: outcomeOf(run),
    state,
    reason: cause,
  };
}
