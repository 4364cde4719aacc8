import type { Checkpoint } from "../runtime/checkpoint.js";
import type { Input, Moment, Observer } from "../runtime/events.js";
import type { Runtime } from "../runtime/runtime.js";
import { Decisions, type Mismatch } from "./decisions.js";
import type { Start } from "./decode-message.js";
import { actsOnRobot } from "./encode-event.js";
import type { Recording } from "./find-recordings.js";
import type { Channel } from "./format.js";
import { type RecordingEntry, readRecording } from "./read-recording.js";
import { RecordedWorld } from "./recorded-world.js";
import { RecordingError } from "./recording-error.js";

const NOT_COMPARED: readonly Channel[] = ["status", "blackboard", "goals", "failure", "attempt", "log"];

export interface Difference extends Mismatch, Moment {
  /** The input that was being handled. Null at start-up. */
  readonly seq: number | null;
  readonly input: Input["kind"] | null;
}

export interface ReplayResult {
  inputs: number;
  /** On the recorded steady clock. */
  seconds: number;
  difference: Difference | null;
  /** Of an edited tree: the first status change that differs, which is no fault by itself. */
  nodesDiffer: Difference | null;
  /** Why steps could not be replayed, other than that the first parts are gone. */
  gap: string | null;
  /** The runs at which it started from a checkpoint, since the steps before were missing. */
  startedAt: string[];
  /** False if the recording breaks off before the node's exit, or the replay stopped early. */
  reachedExit: boolean;
  /** Topics and servers that the replayed tree uses and the recorded one did not. */
  unrecorded: string[];
  /** The same for the bulky fields of messages. */
  unrecordedFields: string[];
}

type Progress = Pick<ReplayResult, "inputs" | "difference" | "nodesDiffer" | "reachedExit">;

/** What a fresh runtime is built from. */
export interface ReplayStart {
  readonly start: Start;
  readonly world: RecordedWorld;
  readonly checkpoint?: Checkpoint;
}

interface ReplayOptions {
  /** It is called again after each gap. */
  readonly start: (from: ReplayStart, observer: Observer) => Promise<Runtime>;
  /** An edited tree has other nodes, so it is judged only by what it does. */
  readonly isEdited: boolean;
  /** Asked before each step, and at each gap. It ends the replay early. */
  readonly isDone?: (isAtGap: boolean) => boolean;
}

/**
 * Feeds the recorded inputs to a fresh runtime, up to the first step in which it decides otherwise. Where steps are
 * missing, it goes on from the next checkpoint.
 */
export async function replayRecording(recording: Recording, options: ReplayOptions): Promise<ReplayResult> {
  const [{ file, header }] = recording;
  const world = new RecordedWorld(header.node);
  const gaps: string[] = [];
  const result: Progress = { inputs: 0, difference: null, nodesDiffer: null, reachedExit: false };
  const startedAt: string[] = [];
  let replayedMs = 0;
  /** Undefined from a gap until the next checkpoint. */
  let start: Start | undefined;
  let runtime: Runtime | undefined;
  let hasRun = false;
  let lacksStart = header.part > 1;
  let recorded = new Decisions();
  let replayed = new Decisions();
  let step: Pick<Difference, "seq" | "input"> = { seq: null, input: null };

  const observer: Observer = (event) => {
    if (event.kind !== "input" && (event.kind !== "command" || actsOnRobot(event))) replayed.add(event);
  };

  async function begin(from: Start, checkpoint?: Checkpoint): Promise<Runtime> {
    hasRun = true;
    world.clocks = { rosNs: from.rosNs, steadyMs: from.steadyMs };
    return options.start({ start: from, world, ...(checkpoint && { checkpoint }) }, observer);
  }

  /** Whether the step that has ended went as it was recorded. */
  function endStep(): boolean {
    const placed = (mismatch: Mismatch | undefined): Difference | null =>
      runtime && mismatch ? { ...runtime.moment, ...step, ...mismatch } : null;
    if (options.isEdited) result.nodesDiffer ??= placed(recorded.compareNodes(replayed));
    result.difference ??= placed(
      options.isEdited
        ? recorded.compareActions(replayed)
        : (recorded.compareNodes(replayed) ?? recorded.compareActions(replayed) ?? recorded.compareGoals(replayed)),
    );
    recorded = new Decisions();
    replayed = new Decisions();
    return result.difference === null;
  }

  function feed(to: Runtime, { seq, input, rosNs, steadyMs }: RecordingEntry & { kind: "input" }): void {
    result.inputs += 1;
    replayedMs += steadyMs - world.clocks.steadyMs;
    step = { seq, input: input.kind };
    world.clocks = { rosNs, steadyMs };
    to.step(world.revive(input));
  }

  for await (const entry of readRecording(recording, NOT_COMPARED)) {
    if (entry.kind === "start") {
      start = entry;
    } else if (entry.kind === "answer") {
      // Events are heard after their step, so the answers that a step needs come before its input.
      world.learn(entry);
    } else if (entry.kind === "fields") {
      for (const field of entry.values) world.learnField(field);
    } else if (entry.kind === "gap") {
      if (!endStep()) break;
      if (!lacksStart) gaps.push(entry.why);
      lacksStart = false;
      start = runtime = undefined;
      if (options.isDone?.(true)) break;
    } else if (entry.kind === "checkpoint") {
      if (start) continue;
      start = entry.start;
      startedAt.push(entry.runId);
      for (const answer of entry.answers) world.learn(answer);
      runtime = await begin(start, world.revive(entry.runtime));
      world.clocks = { ...world.clocks, steadyMs: entry.steadyMs };
    } else if (start && entry.kind !== "partEnd") {
      runtime ??= await begin(start);
      result.reachedExit = entry.kind === "exit";
      if (entry.kind !== "input") recorded.add(entry);
      else if (!endStep() || options.isDone?.(false)) break;
      else feed(runtime, entry);
    }
  }
  if (!hasRun)
    throw new RecordingError(
      header.part > 1 ? lacksBeginning(recording, gaps) : gaps.join("; ") || `${file} ends before its first step`,
    );
  endStep();

  const heard = world.unrecorded.filter(({ kind }) => kind === "subscription" || kind.endsWith("Client"));
  return {
    ...result,
    seconds: Math.round(replayedMs * 1000) / 1e6,
    gap: gaps.join("; ") || null,
    startedAt,
    unrecorded: [...new Set(heard.map(({ name }) => name))],
    unrecordedFields: [...world.unrecordedFields],
  };
}

function lacksBeginning([{ file, header }]: Recording, gaps: readonly string[]): string {
  const why =
    header.format === 1
      ? "a replay of format 1 must begin at part 1"
      : "no run begins in the parts that are left, so a replay has nowhere to start";
  const fix = "Put the earlier parts beside it, or raise record_max_mb if the cap deleted them";
  return [`${file} is part ${header.part}, and ${why}. ${fix}. "why" and "stats" work without them`, ...gaps].join(
    "; ",
  );
}
