import { hasPrecondition } from "../engine/hooks.js";
import type { NodeSpec } from "../engine/tree-spec.js";
import { quoted } from "../xml/diagnostic.js";
import { attributeOf } from "../xml/parse-xml.js";
import type { DocumentTree } from "../xml/read-document.js";
import type { Report } from "../xml/report.js";
import { atName, atValue, type CheckContext } from "./context.js";

const LOOPS = /^(Repeat|KeepRunningUntilFailure|ForEach|Loop(Int|Bool|Double|String))$/;

/** Gives the warnings that node types carry: their own, and those of a use that was surely not meant. */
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
    if (node.id === "ForEach" && types.isBuiltIn(node.id, tree.format)) warnOfBareList(node, report);
    if (node.id === "ReactiveSequence" || node.id === "ReactiveFallback")
      for (const guard of node.children.slice(0, -1)) warnOfGuard(guard, node, tree);
    if (node.calls !== undefined && isInLoop) calledInLoop.add(node.calls);
    for (const child of node.children) visit(child, tree, isInLoop || LOOPS.test(node.id));
  }

  function warnOfGuard(guard: NodeSpec, parent: NodeSpec, tree: DocumentTree): void {
    const { isEvent, repeatable } = types.runnable(guard.id, tree.format) ?? {};
    if (hasPrecondition(guard)) return;
    if (isEvent) {
      const message = `${guard.id} runs until a message comes, and this ${parent.id} runs nothing after it meanwhile`;
      report.warn(guard, "bad-guard", message, 'to act on whichever ends first, use a Parallel with success_count="1"');
    } else if (repeatable === false && parent.id === "ReactiveSequence") {
      const message = `${guard.id} is not repeatable, and this ${parent.id} starts it again while a later child runs`;
      report.warn(guard, "bad-guard", message, "put it in a Sequence with the children that follow it");
    }
  }

  for (const tree of calleesFirst.toReversed()) visit(tree.root, tree, calledInLoop.has(tree.id));
}

function warnOfBareList(forEach: NodeSpec, report: Report): void {
  const items = attributeOf(forEach, "items");
  if (items === undefined || !/^[A-Za-z_][\w.]*$/.test(items.value)) return;
  const message = `${quoted(items.value)} is plain text, so this ForEach has that word as its only item`;
  report.warn(atValue(forEach, items), "bad-reference", message, `write items=${quoted(`{${items.value}}`)}`);
}

/** Editors write every port with its default, which is no mistake. */
function warnOfIdleBackOff(retry: NodeSpec, report: Report): void {
  const backoff = attributeOf(retry, "backoff");
  if (backoff === undefined || backoff.value.trim() === "" || Number(backoff.value) === 1) return;
  if (Number(attributeOf(retry, "delay_msec")?.value ?? 0) !== 0) return;
  const fix = 'add the first wait, as in delay_msec="1000"';
  report.warn(atName(retry, backoff), "unused-port", "Retry has no wait for backoff to lengthen", fix);
}
