import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Start } from "../record/decode-message.js";
import type { RecordingPart } from "../record/find-recordings.js";
import type { ReplayStart } from "../record/replay.js";
import type { Observer } from "../runtime/events.js";
import { LoadError } from "../runtime/load-error.js";
import type { Runtime } from "../runtime/runtime.js";
import { printable } from "../xml/diagnostic.js";
import type { TreeFiles } from "../xml/tree-files.js";
import { treeFiles } from "./files.js";
import { type NodeParameters, nodeParametersSchema } from "./node-parameters.js";
import { identifyPlugin } from "./start-recording.js";
import { startRuntime } from "./start-runtime.js";
import { UserError } from "./user-error.js";

export interface ReplayEdits {
  /** Each of these two replaces what was recorded. */
  readonly tree?: string;
  readonly leaves?: readonly string[];
  /** A recording may come from anyone, so no code is imported because it names it. */
  readonly plugin?: readonly string[];
}

interface Replay extends RecordingPart, ReplayStart {
  readonly observers: readonly Observer[];
  /** Gets a line for each plugin that is missing or has changed. */
  readonly notes: string[];
}

/** Builds a fresh runtime on a recorded world. */
export async function startReplay(
  { file, header, start, world, checkpoint, observers, notes }: Replay,
  options: ReplayEdits,
): Promise<{ runtime: Runtime; parameters: NodeParameters }> {
  const { plugin = [], tree, leaves } = options;
  notes.push(...comparePlugins(start.plugins, plugin).filter((note) => !notes.includes(note)));
  const edits = { ...(tree !== undefined && { tree }), ...(leaves && { leaves }) };
  const parameters = nodeParametersSchema.safeParse({ ...start.parameters, ...edits, plugins: plugin }).data;
  if (!parameters) throw new UserError(`the parameters in ${file} cannot be used`);
  /** A file that the user named comes from the disk, as does any that an edited tree includes, if it is there. */
  const isFromDisk = (path: string): boolean =>
    parameters.leaves.includes(path)
      ? leaves !== undefined
      : tree !== undefined && (path === parameters.tree || existsSync(path));
  const files: TreeFiles = {
    read: (path) => (isFromDisk(path) ? treeFiles : world).read(path),
    list: (folder) => world.list(folder),
    packageShare: (name) => world.packageShare(name) ?? (tree ? treeFiles.packageShare(name) : undefined),
  };
  const resumed = checkpoint && {
    ...checkpoint,
    trees: checkpoint.trees.map((each) => ({ ...each, texts: each.texts.filter(([path]) => !isFromDisk(path)) })),
  };
  const fresh = { transport: world, files, parameters, processId: header.process, settleMs: start.settleMs };
  const runtime = await startRuntime({ ...fresh, observers, checkpoint: resumed }).catch((error) => {
    throw error instanceof LoadError ? new LoadError([error.message, ...notes.map(printable)].join("\n")) : error;
  });
  return { runtime, parameters };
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
