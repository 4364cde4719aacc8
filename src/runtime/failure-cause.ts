import type { NodeState } from "../engine/status.js";
import type { TreeNode } from "../engine/tree-node.js";
import type { Failure } from "./events.js";

/** Follows a tree's changes of state, and knows the latest failure that was not merely passed on by a parent. */
export class FailureCause {
  #lastToFail: TreeNode | undefined;
  #node: TreeNode | undefined;
  #code: string | undefined;
  #message: string | undefined;

  get latest(): Failure | undefined {
    const node = this.#node;
    if (node === undefined) return undefined;
    return { node: node.path, code: this.#code ?? "FAILED", message: this.#message ?? `${node.id} failed.` };
  }

  /** Whether this change is such a failure. It allocates nothing, since a guard may fail on every tick. */
  observe(node: TreeNode, status: NodeState): boolean {
    if (status === "SUCCESS") this.#lastToFail = undefined;
    if (status !== "FAILURE") return false;
    const { failure } = node.slot;
    const isPassedOn = failure?.code === undefined && this.#lastToFail?.parent === node;
    this.#lastToFail = node;
    if (isPassedOn) return false;
    this.#node = node;
    this.#code = failure?.code;
    this.#message = failure?.code === undefined ? undefined : failure.message;
    return true;
  }
}
