import { describeAttempt, type Moment, type Observer, type RuntimeEvent } from "../runtime/events.js";
import { narrate } from "../runtime/narrate.js";
import { summarise } from "../runtime/summarise.js";

const LONGEST_MESSAGE = 2000;

type Passed = "tree" | "runStarted" | "changes" | "status" | "blackboard" | "goals" | "log" | "exit";

/** An event as a picture needs it: plain data of a bounded size, which makes sense without those before it. */
export type ViewEvent =
  | Extract<RuntimeEvent, { kind: Passed }>
  | (Moment & { kind: "attempt"; uid: number; text: string })
  | (Moment & { kind: "failure"; uid: number; code: string; message: string; inputs: [string, string][] });

/** An observer that turns events into news. A line of the log comes with the event that it tells of. */
export function reportNews(report: (news: ViewEvent, cause: RuntimeEvent) => void): Observer {
  const tell = narrate((level, message, event) => {
    const { run, tick, stamp } = event;
    report({ kind: "log", run, tick, stamp, level, message: message.slice(0, LONGEST_MESSAGE) }, event);
  });
  return (event) => {
    const news = newsOf(event);
    if (news) report(news, event);
    tell(event);
  };
}

function newsOf(event: RuntimeEvent): ViewEvent | undefined {
  switch (event.kind) {
    case "input":
    case "command":
    case "goal":
    case "log":
    case "runEnded":
    case "runRequested":
    case "runRefused":
    case "runPaused":
    case "runResumed":
    case "runContinued":
    case "failureUpdated":
      return undefined;
    case "attempt":
      return { ...event, text: describeAttempt(event) };
    case "failure":
      return {
        ...event,
        message: event.message.slice(0, LONGEST_MESSAGE),
        inputs: Object.entries(event.inputs ?? {}).map(([port, value]) => [
          port,
          JSON.stringify(summarise(value)) ?? "null",
        ]),
      };
    default:
      return event;
  }
}
