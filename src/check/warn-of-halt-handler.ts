import type { NodeSpec, TreeFormat } from "../engine/tree-spec.js";
import { flagFromText } from "../engine/values.js";
import { locate } from "../xml/diagnostic.js";
import { attributeOf } from "../xml/parse-xml.js";
import type { DocumentTree } from "../xml/read-document.js";
import type { CheckContext } from "./context.js";

/** Warns of an action in the handler of a TryCatch that catches halts. That handler gets one tick, and is then halted. */
export function warnOfHaltHandlers(calleesFirst: Iterable<DocumentTree>, { types, report }: CheckContext): void {
  const actionOfTree = new Map<string, NodeSpec | undefined>();

  /** The first leaf in or below the node that sends a goal. */
  function visit(node: NodeSpec, format: TreeFormat): NodeSpec | undefined {
    const actions = node.children.map((child) => visit(child, format));
    const action = actions.at(-1);
    const catches = node.id === "TryCatch" ? attributeOf(node, "catch_on_halt") : undefined;
    // A reference may be true.
    if (action && catches?.value.trim() && flagFromText(catches.value) !== false) {
      const { line } = locate(node.source, node.offset);
      const message = `${action.id} cannot run when the TryCatch on line ${line} is halted: its goal is never sent`;
      const fix = "clean up with a service or a publish leaf, or run the action after the node that halts this one";
      report.warn(action, "action-on-halt", message, fix);
    }
    if (node.calls !== undefined) return actionOfTree.get(node.calls);
    return types.runnable(node.id, format)?.sendsGoal ? node : actions.find(Boolean);
  }

  for (const { id, root, format } of calleesFirst) actionOfTree.set(id, visit(root, format));
}
