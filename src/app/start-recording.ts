import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { encodeCheckpoint } from "../record/encode-checkpoint.js";
import { FORMAT_VERSION } from "../record/format.js";
import { PartFiles } from "../record/part-files.js";
import { Recorder } from "../record/recorder.js";
import { RecordingError } from "../record/recording-error.js";
import { type Setup, tap } from "../record/tap.js";
import type { LogLevel } from "../runtime/events.js";
import { describeFileError, treeFiles } from "./files.js";
import { newProcessId, type StartOptions } from "./start-runtime.js";
import { VERSION } from "./version.js";

export type Say = (level: LogLevel, message: string) => void;

export interface Attached {
  /** For `startRuntime`, in place of those that were given. */
  readonly options: StartOptions;
  /** Call it once the runtime has exited, or has failed to start. It never throws. */
  close(): Promise<void>;
}

/** Opens the recording that the parameter `record` asks for, if it does. Throws a `RecordingError`. */
export async function startRecording(options: StartOptions, say: Say, flushMs?: number): Promise<Attached> {
  const { transport, parameters, settleMs, files = treeFiles, processId = newProcessId() } = options;
  if (parameters.record === "") return { options, close: async () => {} };
  const maxBytes = parameters.record_max_mb * 1e6;
  const origin = { version: VERSION, node: transport.nodeName, process: processId, started: new Date().toISOString() };
  const header = { format: FORMAT_VERSION, ...origin, part: 1 };
  const store = await PartFiles.create(parameters.record, header, maxBytes).catch((error) => {
    throw new RecordingError(`cannot record to ${parameters.record}: ${describeFileError(error)}`);
  });
  if (store.insteadOf) say("warn", `${store.insteadOf} exists, and is left as it is.`);
  say("info", `Recording to ${store.file}`);

  const recorder = new Recorder({
    store,
    header,
    maxBytes,
    flushMs,
    onGap: () => say("warn", `The disk cannot keep up, so the recording ${store.file} will have a gap.`),
    onStop: (error) => say("error", `The recording ${store.file} has stopped: ${describeFileError(error)}.`),
  });
  const setup = { settleMs, parameters, plugins: parameters.plugins.map(identifyPlugin) };
  const { repeat, ...world } = tap({ transport, files }, setup, recorder);
  return {
    options: {
      ...options,
      ...world,
      processId,
      observers: [recorder.observer, ...options.observers],
      afterStep: (runtime) => recorder.afterStep(() => encodeCheckpoint(runtime, repeat)),
    },
    close: () => recorder.close(),
  };
}

/** The hash is empty for a file that cannot be read, which loading it will report. */
export function identifyPlugin(file: string): Setup["plugins"][number] {
  try {
    return { file: resolve(file), sha256: createHash("sha256").update(readFileSync(file)).digest("hex") };
  } catch {
    return { file, sha256: "" };
  }
}
