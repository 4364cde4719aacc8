import type { NodeKind } from "./manifest.js";
import type { NodeState } from "./status.js";
import type { TreeNode } from "./tree-node.js";

/** What the rule needs of a node, whether it is in a running tree or in a recording. */
interface CauseNode<Node> {
  readonly uid: number;
  readonly id: string;
  readonly kind: NodeKind;
  readonly children: readonly Node[];
}

/** The code of a node that gives no reason. */
export const UNEXPLAINED = "FAILED";

/** The later children of these only deal with the failure of an earlier one. */
const HANDLES_FAILURE = new Set(["RecoveryNode", "TryCatch"]);

/** The first child of these only picks a branch. */
const PICKS_BRANCH = new Set(["IfThenElse", "WhileDoElse"]);

/** How much a failure explains. */
const NO_REASON = 0;
const CONDITION = 1;
const ACTION = 2;
/** A pose that TF cannot place defeats every alternative, whose servers then only say that they gave up. */
const NO_POSE = 3;

interface Trace<Node> {
  /** The node at which its latest failure started. Undefined once it has run again. */
  origin: Node | undefined;
  weight: number;
  /** When it last finished or was halted, counted in changes. */
  endedAt: number;
  isFailing: boolean;
}

/**
 * The one rule for why a node failed. A node that gives a reason is its own cause. Any other takes the cause of a child
 * that failed during this try and did not run again: the one that explains most, and of those the latest.
 */
export class FailureCauses<Node extends CauseNode<Node>> {
  readonly #traces: Trace<Node>[] = [];
  #changes = 0;

  /** The node at which the latest failure of `node` started, unless it has run again since. */
  originOf(node: Node): Node | undefined {
    return this.#traces[node.uid]?.origin;
  }

  hasFailedChild(node: Node): boolean {
    return this.#decidingChild(node, this.#traceOf(node).endedAt) !== undefined;
  }

  /** The children of these running nodes whose failure they may yet take as their cause, oldest first. */
  failedChildren(running: readonly Node[]): Node[] {
    return running
      .flatMap((node) =>
        node.children.filter((child) => countsSince(this.#traceOf(child), this.#traceOf(node).endedAt)),
      )
      .sort((a, b) => this.#traceOf(a).endedAt - this.#traceOf(b).endedAt);
  }

  /** Takes each change of state, with the `code` that a failing node gave. It allocates nothing for a known node. */
  observe(node: Node, previous: NodeState, status: NodeState, code?: string): void {
    const trace = this.#traceOf(node);
    trace.isFailing = status === "FAILURE";
    if (status === "IDLE" && previous !== "RUNNING") return;
    trace.origin = undefined;
    if (status === "FAILURE") {
      const child = code === undefined ? this.#decidingChild(node, trace.endedAt) : undefined;
      trace.origin = child?.origin ?? node;
      trace.weight = child?.weight ?? weigh(node, code);
    }
    if (status !== "RUNNING") trace.endedAt = ++this.#changes;
  }

  /** Takes up a failure of `node` from before a restart, which started at `origin`. */
  restore(node: Node, origin: Node, code: string): void {
    Object.assign(this.#traceOf(node), { origin, weight: weigh(origin, code), endedAt: ++this.#changes });
  }

  #traceOf({ uid }: Node): Trace<Node> {
    this.#traces[uid] ??= { origin: undefined, weight: NO_REASON, endedAt: 0, isFailing: false };
    return this.#traces[uid];
  }

  #decidingChild(node: Node, since: number): Trace<Node> | undefined {
    let best: Trace<Node> | undefined;
    for (const child of node.children) {
      const trace = this.#traces[child.uid];
      if (trace === undefined || !countsSince(trace, since)) continue;
      if (best !== undefined && best.weight > NO_REASON && HANDLES_FAILURE.has(node.id)) break;
      if (trace.weight > NO_REASON && PICKS_BRANCH.has(node.id) && best === this.#traces[node.children[0]?.uid ?? 0])
        best = undefined;
      if (best === undefined || (trace.weight - best.weight || trace.endedAt - best.endedAt) > 0) best = trace;
    }
    return best;
  }
}

/** The failure that has started at a node. */
export function failureAt(node: TreeNode): { node: string; code: string; message: string } {
  const { code, message } = node.reason ?? unexplainedFailure(node);
  return { node: node.path, code, message };
}

/** The code and the message for a node at which a failure starts, and which gives no reason. */
export function unexplainedFailure(node: {
  readonly id: string;
  readonly kind: NodeKind;
  readonly children: readonly { readonly name: string }[];
}): { code: string; message: string } {
  const invertsChild = node.kind === "decorator" && (node.id === "Inverter" || node.id === "ForceFailure");
  const message = invertsChild
    ? `${node.id} failed because ${node.children[0]?.name} succeeded.`
    : `${node.id} failed.`;
  return { code: UNEXPLAINED, message };
}

function countsSince({ origin, endedAt, isFailing }: Trace<unknown>, since: number): boolean {
  return origin !== undefined && (endedAt > since || isFailing);
}

function weigh({ id, kind, children }: CauseNode<unknown>, code = UNEXPLAINED): number {
  if (code === UNEXPLAINED && (children.length > 0 || id === "AlwaysFailure")) return NO_REASON;
  if (kind === "condition" || code === "CONDITION_FALSE") return CONDITION;
  return code === "NO_POSE" ? NO_POSE : ACTION;
}
