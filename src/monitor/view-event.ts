import type { HistoryEvent } from "../history/history-event.js";
import { narrate } from "../runtime/narrate.js";
import type { Line } from "./frame.js";

const LONGEST_MESSAGE = 2000;

/** An event with what the log says of it, which depends on the events before it. */
export type ViewEvent = HistoryEvent & { readonly line?: Pick<Line, "level" | "message"> };

/** An observer that passes each event on, with its line of the log if it has one. */
export function withLines(pass: (event: ViewEvent) => void): (event: HistoryEvent) => void {
  let line: ViewEvent["line"];
  const tell = narrate((level, message) => {
    line = { level, message: message.slice(0, LONGEST_MESSAGE) };
  });
  return (event) => {
    line = undefined;
    if (event.kind === "gap" || event.kind === "end") {
      if (event.why) line = { level: "error", message: `The recording has a gap: ${event.why}.` };
    } else if (event.kind !== "snapshot" && !event.recap) {
      tell(event);
    }
    pass(line ? { ...event, line } : event);
  };
}
