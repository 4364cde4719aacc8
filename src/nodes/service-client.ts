import type { FailureReason } from "../goals/failure-reason.js";
import type { Call } from "../goals/service-calls.js";
import type { Message } from "../ros/message.js";
import type { BoundContext } from "./bound-context.js";
import { requireObject } from "./check-spec.js";
import type { Steps } from "./leaf.js";
import { timedOut } from "./ros-leaf.js";

export const DEFAULT_TIMEOUT_S = 5;

export type Answer = { readonly response: Message } | FailureReason;

export interface ServiceClient {
  readonly name: string;
  /** Calls, and waits for `timeoutS` from when the request has left: `const answer = yield* client.ask(request)`. */
  ask(request: Message, timeoutS?: number): Steps<Answer>;
  /** Only calls. The request leaves even if the node ends in this tick, or is being halted. */
  call(request: Message): Call;
  /** Stops waiting for a response. */
  drop(call: Call): void;
}

/** `calls` holds those that are under way, for their owner to drop. */
export function serviceClient(node: BoundContext, server: string, calls = node.calls): ServiceClient {
  const { host } = node;

  function call(request: Message): Call {
    requireObject(request, "its request");
    const made = host.call(server, request);
    calls.add(made);
    if (calls === node.calls) node.newCalls.add(made);
    return made;
  }

  function drop(made: Call): void {
    calls.delete(made);
    host.dropCall(made, node.newCalls.delete(made) && node.phase === "halt");
  }

  function* ask(request: Message, timeoutS = DEFAULT_TIMEOUT_S): Steps<Answer> {
    const made = call(request);
    try {
      for (let sentS = node.elapsedS; made.response === undefined; yield) {
        if (made.trouble) return made.trouble;
        if (made.sentMs === undefined) sentS = node.elapsedS;
        else if (node.isDue(sentS + timeoutS)) return timedOut(`${server} did not answer`, timeoutS);
      }
      node.wakeAt(Infinity);
      return { response: made.response };
    } finally {
      drop(made);
    }
  }

  return { name: server, ask, call, drop };
}
