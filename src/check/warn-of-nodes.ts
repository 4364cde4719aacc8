import type { NodeSpec } from "../engine/tree-spec.js";
import { attributeOf } from "../xml/parse-xml.js";
import type { DocumentTree } from "../xml/read-document.js";
import type { Report } from "../xml/report.js";
import { atName, type CheckContext } from "./context.js";

const LOOPS = /^(Repeat|KeepRunningUntilFailure|ForEach|Loop(Int|Bool|Double|String))$/;

/** Gives the warnings that node types carry: their own, a wait that was meant as an event, an idle back-off. */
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
    if (node.id === "Retry") warnOfIdleBackOff(node, report);
    if (node.calls !== undefined && isInLoop) calledInLoop.add(node.calls);
    for (const child of node.children) visit(child, tree, isInLoop || LOOPS.test(node.id));
  }

  for (const tree of calleesFirst.toReversed()) visit(tree.root, tree, calledInLoop.has(tree.id));
}

/** Editors write every port with its default, which is no mistake. */
function warnOfIdleBackOff(retry: NodeSpec, report: Report): void {
  const backoff = attributeOf(retry, "backoff");
  if (backoff === undefined || backoff.value.trim() === "" || Number(backoff.value) === 1) return;
  if (Number(attributeOf(retry, "delay_msec")?.value ?? 0) !== 0) return;
  const fix = 'add the first wait, as in delay_msec="1000"';
  report.warn(atName(retry, backoff), "unused-port", "Retry has no wait for backoff to lengthen", fix);
}
