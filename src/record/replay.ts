import type { Input, Moment, Observer } from "../runtime/events.js";
import type { Runtime } from "../runtime/runtime.js";
import { Decisions, type Mismatch } from "./decisions.js";
import type { Start } from "./decode-message.js";
import { actsOnRobot } from "./encode-event.js";
import type { Recording } from "./find-recordings.js";
import { readRecording } from "./read-recording.js";
import { RecordedWorld } from "./recorded-world.js";
import { RecordingError } from "./recording-error.js";

export interface Difference extends Mismatch, Moment {
  /** The input that was being handled. Null at start-up. */
  readonly seq: number | null;
  readonly input: Input["kind"] | null;
}

export interface ReplayResult {
  readonly inputs: number;
  /** On the recorded steady clock. */
  readonly seconds: number;
  readonly difference: Difference | null;
  /** Of an edited tree: the first status change that differs, which is no fault by itself. */
  readonly nodesDiffer: Difference | null;
  /** Why the replay could not go on to the end. */
  readonly gap: string | null;
  /** False if the recording breaks off before the node's exit, or the replay stopped early. */
  readonly reachedExit: boolean;
  /** Topics and servers that the replayed tree uses and the recorded one did not. */
  readonly unrecorded: readonly string[];
  /** The same for the bulky fields of messages. */
  readonly unrecordedFields: readonly string[];
}

interface ReplayOptions {
  /** Builds a fresh runtime on the recorded world. */
  readonly start: (start: Start, world: RecordedWorld, observer: Observer) => Promise<Runtime>;
  /** An edited tree has other nodes, so it is judged only by what it does. */
  readonly isEdited: boolean;
  /** Asked before each step. It ends the replay early. */
  readonly isDone?: () => boolean;
}

/** Feeds the recorded inputs to a fresh runtime, up to the first step in which it decides otherwise. */
export async function replayRecording(recording: Recording, options: ReplayOptions): Promise<ReplayResult> {
  const [{ file, header }] = recording;
  if (header.part > 1) {
    throw new RecordingError(
      `${file} is part ${header.part}, and a replay must begin at part 1. Put the earlier parts beside it, or raise record_max_mb if the cap deleted them. "why" and "stats" work without them`,
    );
  }
  const world = new RecordedWorld(header.node);
  let start: Start | undefined;
  let runtime: Runtime | undefined;
  let recorded = new Decisions();
  let replayed = new Decisions();
  let step: Pick<Difference, "seq" | "input"> = { seq: null, input: null };
  let difference: Difference | undefined;
  let nodesDiffer: Difference | undefined;
  let gap: string | undefined;
  let reachedExit = false;

  const observer: Observer = (event) => {
    if (event.kind !== "input" && (event.kind !== "command" || actsOnRobot(event))) replayed.add(event);
  };

  function endStep({ moment }: Runtime): void {
    const placed = (mismatch: Mismatch | undefined): Difference | undefined =>
      mismatch && { ...moment, ...step, ...mismatch };
    if (options.isEdited) nodesDiffer ??= placed(recorded.compareNodes(replayed));
    difference = placed(
      options.isEdited
        ? recorded.compareActions(replayed)
        : (recorded.compareNodes(replayed) ?? recorded.compareActions(replayed) ?? recorded.compareGoals(replayed)),
    );
    recorded = new Decisions();
    replayed = new Decisions();
  }

  for await (const entry of readRecording(recording, ["status", "blackboard", "goals", "failure", "attempt", "log"])) {
    if (entry.kind === "start") {
      start = entry;
      world.clocks = { rosNs: entry.rosNs, steadyMs: entry.steadyMs };
    } else if (entry.kind === "answer") {
      // Events are heard after their step, so the answers that a step needs come before its input.
      world.learn(entry);
    } else if (entry.kind === "fields") {
      for (const [id, value] of entry.values) world.learnField(id, value);
    } else if (entry.kind === "gap") {
      gap = entry.why;
      break;
    } else if (start && entry.kind !== "partEnd") {
      runtime ??= await options.start(start, world, observer);
      reachedExit = entry.kind === "exit";
      if (entry.kind !== "input") {
        recorded.add(entry);
        continue;
      }
      endStep(runtime);
      if (difference || options.isDone?.()) break;
      step = { seq: entry.seq, input: entry.input.kind };
      world.clocks = { rosNs: entry.rosNs, steadyMs: entry.steadyMs };
      runtime.step(world.revive(entry.input));
    }
  }
  if (!start || !runtime) throw new RecordingError(gap ?? `${file} ends before its first step`);
  if (!difference) endStep(runtime);

  const heard = world.unrecorded.filter(({ kind }) => kind === "subscription" || kind.endsWith("Client"));
  return {
    inputs: (step.seq ?? -1) + 1,
    seconds: (world.clocks.steadyMs - start.steadyMs) / 1000,
    difference: difference ?? null,
    nodesDiffer: nodesDiffer ?? null,
    gap: gap ?? null,
    reachedExit,
    unrecorded: [...new Set(heard.map(({ name }) => name))],
    unrecordedFields: [...world.unrecordedFields],
  };
}
