import type { NodeSpec } from "../engine/tree-spec.js";
import type { DocumentTree } from "../xml/read-document.js";
import type { CheckContext } from "./context.js";

const LOOPS = /^(Repeat|KeepRunningUntilFailure|ForEach|Loop(Int|Bool|Double|String))$/;

/** Gives the warnings that node types carry: their own, and that for a wait which was meant as an event. */
export function warnOfNodes(calleesFirst: readonly DocumentTree[], { types, report }: CheckContext): void {
  const calledInLoop = new Set<string>();

  function visit(node: NodeSpec, tree: DocumentTree, isInLoop: boolean): void {
    const { warning, meantAsEvent } = types.runnable(node.id, tree.format) ?? {};
    if (warning) report.warn(node, "node-warning", `${node.id}: ${warning}`);
    if (meantAsEvent === "always" || (meantAsEvent === "inLoop" && isInLoop)) {
      const message = `${node.id} also succeeds on a message from before it started, and again on one that it has used`;
      const fix = "to act once on each message, declare it with kind: event instead of wait: true";
      report.warn(node, "wait-as-event", message, fix);
    }
    if (node.calls !== undefined && isInLoop) calledInLoop.add(node.calls);
    for (const child of node.children) visit(child, tree, isInLoop || LOOPS.test(node.id));
  }

  for (const tree of calleesFirst.toReversed()) visit(tree.root, tree, calledInLoop.has(tree.id));
}
