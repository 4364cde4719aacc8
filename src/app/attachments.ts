import { RecordingError } from "../record/recording-error.js";
import type { Observer } from "../runtime/events.js";
import type { Attached, Say } from "./start-recording.js";
import type { StartOptions } from "./start-runtime.js";

/**
 * Opens the monitors, the state file and the recording that the parameters ask for. Each is imported only then, to keep the node small.
 * Throws a `MonitorError` or a `UserError`, with nothing left open.
 */
export async function attach(given: StartOptions, say: Say): Promise<Attached> {
  const { monitor_port, groot2_port, state_file, bind_address: address, record } = given.parameters;
  const opened: { close(): Promise<void> }[] = [];
  const close = async (): Promise<void> => void (await Promise.all(opened.map((each) => each.close())));
  let options = given;

  function watch(monitor: { readonly observer: Observer; close(): Promise<void> }, news: string): void {
    opened.push(monitor);
    options = { ...options, observers: [...options.observers, monitor.observer] };
    say("info", news);
  }

  try {
    if (monitor_port) {
      const monitor = await (await import("../monitor/live.js")).startMonitor({ port: monitor_port, address });
      watch(monitor, `The monitor is at ${monitor.url}`);
    }
    if (groot2_port) {
      const groot2 = await (await import("../monitor/groot2/server.js")).startGroot2({ port: groot2_port, address });
      watch(groot2, `Groot2 can connect to ${address}, port ${groot2.port}`);
    }
    if (state_file) {
      const store = await (await import("./state-file.js")).StateFile.open(state_file, say);
      opened.push(store);
      options = { ...options, store };
    }
    if (record) {
      const recording = await (await import("./start-recording.js")).startRecording(options, say);
      opened.push(recording);
      options = recording.options;
    }
  } catch (error) {
    if (!(error instanceof RecordingError)) {
      await close();
      throw error;
    }
    // A full or missing disk is no reason to keep a robot from working, or from cancelling its leftover goals.
    say("error", `The node runs without a recording: ${error.message}.`);
  }
  return { options, close };
}
