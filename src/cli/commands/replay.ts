import { once } from "node:events";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { treeFiles } from "../../app/files.js";
import { type NodeParameters, nodeParametersSchema } from "../../app/node-parameters.js";
import { identifyPlugin } from "../../app/start-recording.js";
import { startRuntime } from "../../app/start-runtime.js";
import { STOP_SIGNALS } from "../../app/stop-signals.js";
import { UserError } from "../../app/user-error.js";
import { VERSION } from "../../app/version.js";
import type { Start } from "../../record/decode-message.js";
import { findRecordings, type Recording } from "../../record/find-recordings.js";
import { recordedEvents } from "../../record/recorded-events.js";
import { type Difference, type ReplayResult, replayRecording } from "../../record/replay.js";
import { LoadError } from "../../runtime/load-error.js";
import { printable } from "../../xml/diagnostic.js";
import type { TreeFiles } from "../../xml/tree-files.js";
import { printLines } from "../print-lines.js";

interface ReplayOptions {
  /** Each of these two replaces what was recorded. */
  readonly tree?: string;
  readonly leaves?: readonly string[];
  /** A recording may come from anyone, so no code is imported because it names it. */
  readonly plugin?: readonly string[];
  readonly json?: boolean;
  /** A port, where 0 is any free one. */
  readonly monitor?: number;
}

/** Replays a recording, or the newest in a folder. Gives 1 for a difference, and 2 if a gap cut the replay short. */
export async function replay(place: string, options: ReplayOptions = {}): Promise<number> {
  const recording = (await findRecordings([place])).at(-1) as Recording;
  if (options.monitor !== undefined) return show(recording, options.monitor);
  const [{ file, header }] = recording;
  const isEdited = options.tree !== undefined;
  const notes: string[] = [];
  const result = await replayRecording(recording, {
    isEdited,
    async start(start, world, observer) {
      const { plugin = [], tree, leaves } = options;
      notes.push(...comparePlugins(start.plugins, plugin));
      const edits = { ...(tree !== undefined && { tree }), ...(leaves && { leaves }) };
      const parameters = nodeParametersSchema.safeParse({ ...start.parameters, ...edits, plugins: plugin }).data;
      if (!parameters) throw new UserError(`the parameters in ${file} cannot be used`);
      const files = overlay(world, parameters, options);
      const fresh = { transport: world, files, parameters, processId: header.process, settleMs: start.settleMs };
      return startRuntime({ ...fresh, observers: [observer] }).catch((error) => {
        throw error instanceof LoadError ? new LoadError([error.message, ...notes.map(printable)].join("\n")) : error;
      });
    },
  });
  if (result.difference && header.version !== VERSION) {
    notes.push(`It was recorded by bt-bridge ${header.version}, and this is ${VERSION}.`);
  }
  if (isEdited && result.unrecorded.length > 0) {
    notes.push(
      `The recorded tree did not use ${result.unrecorded.join(", ")}, so the replay heard nothing from there.`,
    );
  }
  const code = result.difference ? 1 : result.gap === null ? 0 : 2;
  if (options.json) console.log(JSON.stringify({ v: 1, ok: code === 0, recording: file, ...result, notes }));
  else printLines([...describeResult(file, result, isEdited), ...notes]);
  return code;
}

/** The page shows what was recorded, so it needs no plugin, and works without the first part. */
async function show(recording: Recording, port: number): Promise<number> {
  const { serveRecording } = await import("../../monitor/recording.js");
  const page = await serveRecording({ port, address: "127.0.0.1", events: recordedEvents(recording) });
  // Only now, so that Ctrl-C also ends the reading of a long recording.
  const interrupted = Promise.race(STOP_SIGNALS.map((signal) => once(process, signal)));
  printLines([`${recording[0].file} is shown at ${page.url} until Ctrl-C.`]);
  await interrupted;
  await page.close();
  return 0;
}

/** A file that the user named comes from the disk, as does any that an edited tree includes, if it is there. */
function overlay(recorded: TreeFiles, parameters: NodeParameters, { tree, leaves }: ReplayOptions): TreeFiles {
  function isFromDisk(path: string): boolean {
    if (parameters.leaves.includes(path)) return leaves !== undefined;
    return tree !== undefined && (path === parameters.tree || existsSync(path));
  }
  return {
    read: (path) => (isFromDisk(path) ? treeFiles : recorded).read(path),
    list: (folder) => recorded.list?.(folder) ?? [],
    packageShare: (name) => recorded.packageShare(name) ?? (tree ? treeFiles.packageShare(name) : undefined),
  };
}

function comparePlugins(recorded: Start["plugins"], given: readonly string[]): string[] {
  const present = given.map(identifyPlugin);
  return recorded.flatMap(({ file, sha256 }) => {
    if (present.some((plugin) => plugin.sha256 === sha256)) return [];
    const namesake = present.find((plugin) => basename(plugin.file) === basename(file));
    if (namesake) return [`The plugin ${namesake.file} has changed since the recording.`];
    return [
      `The recorded node had the plugin ${file} (SHA-256 ${sha256.slice(0, 12)}). Name it with --plugin to load it.`,
    ];
  });
}

function describeResult(file: string, result: ReplayResult, isEdited: boolean): string[] {
  const { inputs, seconds, difference, nodesDiffer, gap, reachedExit } = result;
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
    ...(gap === null ? [] : [`The rest cannot be replayed: ${gap}.`]),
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
