import type { Call } from "../goals/service-calls.js";
import type { BoundContext } from "./bound-context.js";
import type { Ending, Steps } from "./leaf.js";
import { type ServiceClient, serviceClient } from "./service-client.js";

const PERIOD_S = 0.1;

/** A `SharedState`: the requests that guards have under way, by the guard's path. They can outlive their run. */
function guardCalls(): Map<string, Set<Call>> {
  return new Map();
}

/**
 * A service leaf is RUNNING until it has its answer. Under a reactive node that would halt the branch which it guards,
 * on every call. There it repeats its last answer while it asks again.
 */
export class ServiceGuard {
  readonly #leaf: BoundContext;
  #answer: Ending | undefined;
  #asking: Steps | undefined;
  #askedS = -Infinity;

  constructor(leaf: BoundContext) {
    this.#leaf = leaf;
  }

  /** Takes an answer that needed no call. */
  settle(ending: Ending): Ending {
    this.#forget();
    this.#answer = ending;
    return ending;
  }

  answer(client: ServiceClient, ask: (client: ServiceClient) => Steps): Ending | Steps {
    if (this.#answer === undefined || !this.#leaf.guardsRunningWork) return this.#await(ask(client));
    if (this.#asking === undefined && this.#leaf.isDue(this.#askedS + PERIOD_S)) {
      this.#askedS = this.#leaf.elapsedS;
      this.#asking = ask(serviceClient(this.#leaf, client.name, this.#freshCalls()));
    }
    const step = this.#asking?.next();
    if (step?.done) {
      this.#answer = step.value;
      this.#asking = undefined;
      this.#leaf.wakeAt(this.#askedS + PERIOD_S);
    }
    return this.#answer;
  }

  *#await(asking: Steps): Steps {
    this.#forget();
    this.#askedS = this.#leaf.elapsedS;
    this.#answer = yield* asking;
    this.#leaf.wakeAt(this.#askedS + PERIOD_S);
    return this.#answer;
  }

  #forget(): void {
    this.#asking?.return("SUCCESS");
    this.#asking = undefined;
    this.#answer = undefined;
  }

  /** Drops this node's pending request from an earlier run. */
  #freshCalls(): Set<Call> {
    const { host, treeNode } = this.#leaf;
    const calls = new Set<Call>();
    for (const call of host.shared(guardCalls).get(treeNode.path) ?? []) host.dropCall(call);
    host.shared(guardCalls).set(treeNode.path, calls);
    return calls;
  }
}
