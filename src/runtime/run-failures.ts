import { FailureCauses, failureAt } from "../engine/failure-cause.js";
import type { NodeState } from "../engine/status.js";
import type { Reason, TreeNode } from "../engine/tree-node.js";
import { RecentMap } from "../ros/recent-map.js";
import type { Emit, Failure } from "./events.js";
import { summarise } from "./summarise.js";

const FAILURES_KEPT = 20;
/** A guard can fail with other values on every tick. */
const UPDATE_EVERY_MS = 1000;

/** What a run keeps of its failures across a restart. */
export interface SavedFailures {
  readonly failures: readonly Failure[];
  /** For each failed node that a running parent may yet name, its `uid` and its cause, oldest first. */
  readonly causes: readonly (Failure & { readonly uid: number })[];
}

/** Tells of a run's failures, and knows the cause of each. */
export class RunFailures {
  readonly #emit: Emit;
  readonly #causes = new FailureCauses<TreeNode>();
  /** Oldest first, one for each node. */
  readonly #latest = new RecentMap<TreeNode, Failure>(FAILURES_KEPT);
  /** What was last told of each node that has not succeeded since. */
  readonly #told = new Map<TreeNode, Reason>();
  readonly #untold = new Map<TreeNode, Reason>();
  /** Causes from an earlier process, whose nodes cannot give them. */
  readonly #restored = new Map<TreeNode, Failure>();
  /** When each node last failed, by uid, on the run's clock. */
  readonly #failedMs: number[] = [];
  readonly #clock: { readonly nowMs: number };
  #updatedMs = 0;

  constructor(emit: Emit, clock: { readonly nowMs: number }) {
    this.#clock = clock;
    this.#emit = emit;
  }

  get latest(): Failure[] {
    return [...this.#latest.values()];
  }

  /** Why a node has failed. */
  causeOf(node: TreeNode): Failure | null {
    const origin = this.#causes.originOf(node);
    return origin ? (this.#restored.get(origin) ?? failureAt(origin)) : null;
  }

  observe(node: TreeNode, previous: NodeState, status: NodeState): void {
    this.#causes.observe(node, previous, status, node.slot.failure?.code);
    if (status === "SUCCESS" && this.#told.size > 0) {
      this.#update(node);
      this.#told.delete(node);
    }
    if (status !== "FAILURE" || this.#causes.originOf(node) !== node) return;
    this.#restored.delete(node);
    const reason = node.reason ?? failureAt(node);
    const ranFirst = previous === "RUNNING" && node.children.length === 0;
    const isAgain = this.#clock.nowMs - (this.#failedMs[node.uid] ?? 0) > UPDATE_EVERY_MS;
    this.#failedMs[node.uid] = this.#clock.nowMs;
    if (ranFirst || this.#told.get(node)?.code !== reason.code) this.#tell("failure", node, reason);
    else if (isAgain) this.#tell("failureUpdated", node, reason, { isAgain });
    else this.#untold.set(node, reason);
  }

  tellUpdatesIfDue(): void {
    if (this.#untold.size === 0 || this.#clock.nowMs - this.#updatedMs < UPDATE_EVERY_MS) return;
    this.#updatedMs = this.#clock.nowMs;
    this.tellUpdates();
  }

  /** Tells of the newer values of failures that were told before. */
  tellUpdates(): void {
    for (const node of this.#untold.keys()) this.#update(node);
  }

  save(running: Iterable<TreeNode>): SavedFailures {
    const failed = this.#causes.failedChildren([...running]);
    const causes = failed.map((node) => ({ uid: node.uid, ...(this.causeOf(node) as Failure) }));
    return { failures: this.latest, causes };
  }

  restore({ failures, causes }: SavedFailures, nodes: readonly TreeNode[]): void {
    const find = ({ node }: Failure): TreeNode | undefined => nodes.find(({ path }) => path === node);
    for (const failure of failures) {
      const node = find(failure);
      if (node) this.#latest.set(node, failure);
    }
    for (const { uid, ...cause } of causes) {
      const [node, origin] = [nodes[uid - 1], find(cause)];
      if (node === undefined || origin === undefined) continue;
      this.#causes.restore(node, origin, cause.code);
      this.#restored.set(origin, cause);
    }
  }

  #update(node: TreeNode): void {
    const reason = this.#untold.get(node);
    if (reason === undefined) return;
    this.#untold.delete(node);
    const [before, now] = [this.#told.get(node), reason].map((each) => JSON.stringify(summarise(each)));
    if (before !== now) this.#tell("failureUpdated", node, reason);
  }

  #tell(kind: "failure" | "failureUpdated", node: TreeNode, reason: Reason, more?: { isAgain: true }): void {
    const { code, message, inputs } = reason;
    const failure = { node: node.path, code, message };
    this.#untold.delete(node);
    this.#told.set(node, reason);
    this.#latest.set(node, failure);
    const isCondition = node.kind === "condition" || node.slot.failure === undefined;
    this.#emit({ kind, uid: node.uid, ...failure, isCondition, inputs, ...more });
  }
}
