import type { FailureReason } from "../goals/failure-reason.js";
import type { Call } from "../goals/service-calls.js";
import type { LeafHost } from "../nodes/host.js";
import { timedOut } from "../nodes/ros-leaf.js";
import type { ServiceClient } from "../nodes/service-client.js";
import type { Message } from "../ros/message.js";

const PERIOD_S = 0.2;
/** A request to a server that was only just discovered can be lost. */
const REPEAT_MS = 600;
const TIMEOUT_MS = 2000;

/** Keeps asking `is_path_valid` about a path, because Nav2 sees an obstacle only once the robot is near it. */
export class LineWatch {
  readonly #client: ServiceClient;
  readonly #host: LeafHost;
  /** Oldest first. */
  #unanswered: Call[] = [];
  #askedS = -Infinity;
  #clear = false;

  constructor(client: ServiceClient, host: LeafHost) {
    this.#client = client;
    this.#host = host;
  }

  /** Call it on every tick. It is `unknown` until the first answer. */
  check(restOfPath: () => Message): "unknown" | "clear" | "blocked" | FailureReason {
    const { nowS, steadyMs } = this.#host;
    const trouble = this.#unanswered.find((call) => call.trouble)?.trouble;
    if (trouble) return trouble;
    const newest = this.#unanswered.findLastIndex((call) => call.response);
    const answer = this.#unanswered[newest]?.response;
    for (const call of this.#unanswered.splice(0, newest + 1)) this.#client.drop(call);
    if (answer && answer.is_valid !== true) return "blocked";
    this.#clear ||= answer !== undefined;

    // Until the robot drives, the wait for discovery does not count.
    const waitedMs = (call: Call | undefined): number =>
      steadyMs - ((this.#clear ? call?.askedMs : call?.sentMs) ?? steadyMs);
    if (waitedMs(this.#unanswered[0]) >= TIMEOUT_MS) {
      return timedOut(`${this.#client.name} did not say whether the line is clear`, TIMEOUT_MS / 1000);
    }
    const last = this.#unanswered.at(-1);
    if (last ? waitedMs(last) >= REPEAT_MS : nowS - this.#askedS >= PERIOD_S) {
      this.#unanswered.push(this.#client.call({ path: restOfPath() }));
      this.#askedS = nowS;
    }
    return this.#clear ? "clear" : "unknown";
  }
}
