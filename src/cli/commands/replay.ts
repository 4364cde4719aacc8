import { type ReplayEdits, startReplay } from "../../app/start-replay.js";
import { VERSION } from "../../app/version.js";
import { findRecordings, type Recording } from "../../record/find-recordings.js";
import { type Difference, type ReplayResult, replayRecording } from "../../record/replay.js";
import { printLines } from "../print-lines.js";

interface ReplayOptions extends ReplayEdits {
  readonly json?: boolean;
  /** A port, where 0 is any free one. */
  readonly monitor?: number;
}

/** Replays a recording, or the newest in a folder. Gives 1 for a difference, and 2 if it met a gap. */
export async function replay(place: string, options: ReplayOptions = {}): Promise<number> {
  const recordings = await findRecordings([place]);
  if (options.monitor !== undefined) {
    return (await import("../show-recording.js")).showRecording(recordings, options.monitor);
  }
  const recording = recordings.at(-1) as Recording;
  const [{ file, header }] = recording;
  const isEdited = options.tree !== undefined;
  const notes: string[] = [];
  const result = await replayRecording(recording, {
    isEdited,
    start: async (from, observer) =>
      (await startReplay({ file, header, ...from, observers: [observer], notes }, options)).runtime,
  });
  if (result.difference && header.version !== VERSION) {
    notes.push(
      `It was recorded by bt-bridge ${header.version}, and this is ${VERSION}. See "Upgrading" in docs/install.md.`,
    );
  }
  if (result.difference && result.startedAt.length > 0 && options.plugin?.length) {
    notes.push("A plugin's shared state is empty at a checkpoint, unless it calls checkpoint().");
  }
  if (isEdited && result.unrecorded.length > 0) {
    notes.push(
      `The recorded tree did not use ${result.unrecorded.join(", ")}, so the replay heard nothing from there.`,
    );
  }
  if (result.unrecordedFields.length > 0) {
    notes.push(
      `The recorded node did not read ${result.unrecordedFields.join(", ")} there, so the replay found no value.`,
    );
  }
  const code = result.difference ? 1 : result.gap === null ? 0 : 2;
  if (options.json) console.log(JSON.stringify({ v: 1, ok: code === 0, recording: file, ...result, notes }));
  else printLines([...describeResult(file, result, isEdited), ...notes]);
  return code;
}

function describeResult(file: string, result: ReplayResult, isEdited: boolean): string[] {
  const { inputs, seconds, difference, nodesDiffer, gap, startedAt, reachedExit } = result;
  const extent = `${inputs} inputs and ${seconds.toFixed(1)} s of ${file}`;
  const nodes = nodesDiffer ? describeDifference("Its nodes first differ", nodesDiffer) : [];
  if (difference) {
    const headline = isEdited ? "The edited tree first acts differently" : "The first difference is";
    const end = `Stopped after ${extent}: a recording cannot tell what would have happened next.`;
    return [...describeDifference(headline, difference), ...nodes, end];
  }
  return [
    `No difference${isEdited ? " in what the tree does," : ""} in ${extent}.`,
    ...nodes,
    ...startedAt.map((run) => `It started at run ${run}, the first to begin after steps that are missing.`),
    ...(gap === null ? [] : [`${startedAt.length > 0 ? "Some of it" : "The rest"} cannot be replayed: ${gap}.`]),
    ...(gap === null && !reachedExit ? ["The recording breaks off before the node's exit."] : []),
  ];
}

function describeDifference(headline: string, difference: Difference): string[] {
  const { run, tick, stamp, seq, input, recorded, replayed } = difference;
  const step = seq === null ? "at start-up" : `on input ${seq} (${input})`;
  const place = run === null ? "before any run" : `in run ${run}, tick ${tick}`;
  return [
    `${headline} ${place}, at ROS time ${stamp.toFixed(3)}, ${step}:`,
    `  recorded: ${recorded}`,
    `  replayed: ${replayed}`,
  ];
}
