import { toJson } from "../runtime/json-codec.js";
import { usedFields } from "../runtime/lazy-fields.js";
import type { Runtime } from "../runtime/runtime.js";
import type { Stored } from "./format.js";
import type { TappedWorld } from "./tap.js";

/** Undefined unless a run waits for its first tick. */
export function encodeCheckpoint(runtime: Runtime, repeat: TappedWorld["repeat"]): Stored<"checkpoint"> | undefined {
  try {
    const checkpoint = runtime.checkpoint();
    if (checkpoint === undefined) return undefined;
    const json = toJson(checkpoint, usedFields) as Stored<"checkpoint">["runtime"];
    return { runId: String(runtime.runs.id), steadyMs: runtime.link.steadyMs, runtime: json, ...repeat() };
  } catch {
    // A plugin's `save` has thrown, or it keeps a value that holds itself. The rest is still worth recording.
    return undefined;
  }
}
