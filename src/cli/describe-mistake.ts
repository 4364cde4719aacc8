import { UserError } from "../app/user-error.js";
import { MonitorError } from "../monitor/monitor-error.js";
import { RecordingError } from "../record/recording-error.js";
import { EndpointError } from "../ros/transport.js";
import { LoadError } from "../runtime/load-error.js";
import { printable } from "../xml/diagnostic.js";

/** What to print for an error that a user can mend. Any other is a bug, and needs its stack trace. */
export async function describeMistake(error: unknown): Promise<string | undefined> {
  if (error instanceof RecordingError) {
    const cause = error.cause ? `: ${(await import("../app/files.js")).describeFileError(error.cause)}` : "";
    return `bt-bridge: ${printable(error.message + cause)}`;
  }
  // Diagnostics begin with their place, where editors look for it.
  if (error instanceof LoadError) return error.message;
  const isMistake = error instanceof UserError || error instanceof EndpointError || error instanceof MonitorError;
  return isMistake ? `bt-bridge: ${error.message}` : undefined;
}
