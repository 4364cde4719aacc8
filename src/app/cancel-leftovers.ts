import type { Transport } from "../ros/transport.js";
import type { Observer } from "../runtime/events.js";
import { narrate } from "../runtime/narrate.js";
import { parametersSchema } from "../runtime/parameters.js";
import { Runtime } from "../runtime/runtime.js";
import type { Say } from "./start-recording.js";
import { newProcessId } from "./start-runtime.js";

/** Longer than at a good start, where the search goes on afterwards. */
const SEARCH_MS = 5000;
export const EXIT_FAILED_START = 2;
const EMPTY_TREE = '<root BTCPP_format="4"><BehaviorTree ID="None"><AlwaysFailure/></BehaviorTree></root>';

/**
 * For a start that has failed: cancels what an earlier process left running, and gives the exit code. It is a runtime
 * that never runs its tree, so it spares the goals of a live node with this name as any other does.
 */
export function cancelLeftovers(transport: Transport, say: Say): Promise<number> {
  const log = narrate((level, message) => say(level, message));
  return new Promise((resolve) => {
    const observer: Observer = (event) => {
      if (event.kind === "goal" || event.kind === "log") log(event);
      if (event.kind === "exit") resolve(event.code);
    };
    new Runtime({
      transport,
      parameters: parametersSchema.parse({ tree: "none.xml", autostart: false, tick_rate_hz: 1 }),
      processId: newProcessId(),
      settleMs: SEARCH_MS,
      files: { read: () => EMPTY_TREE, packageShare: () => undefined },
      leaves: () => ({ leaves: [], diagnostics: [] }),
      observers: [observer],
    }).step({
      kind: "shutdown",
      cause: `the start failed. Looking for ${SEARCH_MS / 1000} s for goals that an earlier process left running.`,
      exitCode: EXIT_FAILED_START,
      afterSearch: true,
    });
  });
}
