import type { GoalId } from "../../ros/transport.js";
import type { GoalSummary } from "../../runtime/events.js";
import type { CheckedTree } from "../../runtime/tree-loader.js";
import { COMPUTE_PATH_THROUGH_POSES, COMPUTE_PATH_TO_POSE, FOLLOW_PATH } from "../interfaces.js";

/**
 * Watches a running tree take up a goal that has replaced another: first a plan is asked for and made, and then the
 * controller gets a path. A success before that is an arrival at the old goal. So is every success of a tree that
 * drives in another way, since nothing shows which goal it has read.
 */
export class PreemptionTracker {
  readonly #planners: readonly string[];
  readonly #controllers: readonly string[];
  readonly #plans = new Set<GoalId>();
  #hasPlan = false;
  #isDone: boolean;

  constructor({ needs, reads }: CheckedTree, goalKey: string) {
    const serversOf = (...types: string[]): string[] =>
      needs.endpoints.filter(({ type }) => types.includes(type)).map(({ name }) => name);
    this.#planners = serversOf(COMPUTE_PATH_TO_POSE, COMPUTE_PATH_THROUGH_POSES);
    this.#controllers = serversOf(FOLLOW_PATH);
    this.#isDone = this.#controllers.length === 0 && !reads.has(goalKey);
  }

  get isDone(): boolean {
    return this.#isDone;
  }

  /** Takes each change of a goal in the ledger. A goal is `queued` in the tick that read its leaf's ports. */
  note({ id, server, state, outcome }: GoalSummary): void {
    if (state === "queued" && this.#planners.includes(server)) this.#plans.add(id);
    if (state === "closed" && this.#plans.delete(id) && outcome === "succeeded") this.#hasPlan = true;
    if (state === "queued" && this.#hasPlan && this.#controllers.includes(server)) this.#isDone = true;
  }
}
