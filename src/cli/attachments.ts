import { RecordingError } from "../record/recording-error.js";
import type { Attached, Say } from "./start-recording.js";
import type { StartOptions } from "./start-runtime.js";

/** Opens what the parameters ask to have watch the node. Each is imported only then, to keep the node small. */
export async function attach(given: StartOptions, say: Say): Promise<Attached> {
  try {
    if (given.parameters.record) return await (await import("./start-recording.js")).startRecording(given, say);
  } catch (error) {
    if (!(error instanceof RecordingError)) throw error;
    // A full or missing disk is no reason to keep a robot from working, or from cancelling its leftover goals.
    say("error", `The node runs without a recording: ${error.message}.`);
  }
  return { options: given, close: async () => {} };
}
