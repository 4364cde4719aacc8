import type { FailureReason, Message, NodeContext, ServiceClient } from "../node-api.js";

const PERIOD_S = 0.2;
/** A request to a server that was only just discovered can be lost. */
const REPEAT_S = 0.6;
const TIMEOUT_S = 2;

type Clocks = Pick<NodeContext, "nowS" | "elapsedS" | "isDue" | "wakeAt">;

interface Question {
  readonly call: ReturnType<ServiceClient["call"]>;
  sinceS: number;
}

/** Keeps asking `is_path_valid` about a path, because Nav2 sees an obstacle only once the robot is near it. */
export class LineWatch {
  /** False until the first answer. */
  isClear = false;
  readonly #client: ServiceClient;
  readonly #leaf: Clocks;
  /** Oldest first. */
  readonly #unanswered: Question[] = [];
  #askedRosS = -Infinity;

  constructor(client: ServiceClient, leaf: Clocks) {
    this.#client = client;
    this.#leaf = leaf;
  }

  /** Call it on every tick. */
  check(restOfPath: () => Message): "blocked" | FailureReason | undefined {
    const leaf = this.#leaf;
    const unanswered = this.#unanswered;
    const trouble = unanswered.find(({ call }) => call.trouble)?.call.trouble;
    if (trouble) return trouble;
    const newest = unanswered.findLastIndex(({ call }) => call.response);
    const answer = unanswered[newest]?.call.response;
    for (const { call } of unanswered.splice(0, newest + 1)) this.#client.drop(call);
    if (answer && answer.is_valid !== true) return "blocked";
    this.isClear ||= answer !== undefined;

    // Until the robot drives, the wait for discovery does not count.
    for (const each of unanswered) if (!this.isClear && each.call.sentMs === undefined) each.sinceS = leaf.elapsedS;
    const [first] = unanswered;
    if (first && leaf.isDue(first.sinceS + TIMEOUT_S)) {
      const message = `${this.#client.name} did not say whether the line is clear within ${TIMEOUT_S} s.`;
      return { code: "TIMEOUT", message };
    }
    const last = unanswered.at(-1);
    if (last ? leaf.isDue(last.sinceS + REPEAT_S) : this.#isPeriodOver()) {
      unanswered.push({ call: this.#client.call({ path: restOfPath() }), sinceS: leaf.elapsedS });
      this.#askedRosS = leaf.nowS;
      leaf.wakeAt(leaf.elapsedS + REPEAT_S);
    }
    return undefined;
  }

  /** In ROS time, whose rounding picks the tick that recordings hold. A step back of it ends the period at once. */
  #isPeriodOver(): boolean {
    const passedS = this.#leaf.nowS - this.#askedRosS;
    if (passedS < 0 || passedS >= PERIOD_S) return true;
    this.#leaf.wakeAt(this.#leaf.elapsedS + PERIOD_S - passedS);
    return false;
  }
}
