import type { NodeModel } from "../engine/manifest.js";
import type { BehaviorSpec, NodeSpec } from "../engine/tree-spec.js";
import { numberFromText } from "../engine/values.js";
import { KIND_OF_TAG } from "../xml/declared-models.js";
import { quoted } from "../xml/diagnostic.js";
import { didYouMean } from "../xml/did-you-mean.js";
import { attributeOf } from "../xml/parse-xml.js";
import { checkAttributes } from "./check-attributes.js";
import { checkSubtreeCall } from "./check-subtree-call.js";
import { ADD_FORMAT_4, atValue, type TreeCheck } from "./context.js";

/** What replaces the nodes that version 4 dropped. */
const VERSION_4_FORMS: ReadonlyMap<string, string> = new Map([
  ["SequenceStar", "SequenceWithMemory"],
  ["SubTreePlus", "SubTree"],
]);

/** Ports that count children, and fail on the tick when they ask for more than there are. */
const THRESHOLD_PORTS = ["success_count", "failure_count", "success_threshold", "failure_threshold", "max_failures"];

const misnamedTrees = new WeakSet<BehaviorSpec>();

/** Checks each node of a tree by itself: its type, its children and its attributes. */
export function checkNodes(check: TreeCheck): void {
  const { tree, types } = check;
  const subtreeNames = new Set<string>();

  function visit(node: NodeSpec): void {
    const model = types.runnable(node.id, tree.format) ?? modelWithoutCode(node, check);
    if (model !== undefined) {
      checkChildren(node, model, check);
      if (model.kind === "subtree") checkSubtreeCall(node, subtreeNames, check);
    }
    if (check.document.treeIds.has(node.id)) checkTreeId(node.id, check);
    checkAttributes(node, model, check);
    for (const child of node.children) visit(child);
  }

  visit(tree.root);
  if (types.isBuiltIn(tree.id, 4) && !types.runnable(tree.id, 4)?.yieldsItsId) checkTreeId(tree.id, check);
}

/** A leaf that the document never uses does not count: its author may not know that the leaf exists. */
function checkTreeId(id: string, { document, types, report }: TreeCheck): void {
  const tree = document.trees.get(id);
  if (tree?.format !== 4 || types.runnable(id, 4) === undefined || misnamedTrees.has(tree)) return;
  misnamedTrees.add(tree);
  report.error(tree.place, "tree-id-taken", `${quoted(id)} is the ID of a node type`, "rename the tree");
}

function modelWithoutCode(node: NodeSpec, check: TreeCheck): NodeModel | undefined {
  const { types, report } = check;
  const declared = types.declared(node.id);
  if (declared !== undefined && check.purpose === "run") {
    const message = `${quoted(node.id)} is only declared in a TreeNodesModel, and nothing implements it`;
    report.error(node, "not-runnable", message, "define it in a YAML leaf file or a plugin");
  } else if (KIND_OF_TAG.has(node.id)) {
    report.error(node, "missing-id", `<${node.id}> does not say which node it is`, 'add ID="..."');
  } else if (declared === undefined) {
    report.error(node, "unknown-node", `unknown node ${quoted(node.id)}`, unknownNodeFix(node.id, check));
  }
  return declared;
}

function unknownNodeFix(id: string, { tree, types, document, purpose }: TreeCheck): string {
  if (tree.format === 3 && types.isBuiltIn(id, 4)) return `${id} is a version 4 node, and ${ADD_FORMAT_4}`;
  if (tree.format === 4 && types.isBuiltIn(id, 3)) {
    const successor = VERSION_4_FORMS.get(id) ?? "Precondition";
    return `${id} is a version 3 node: use ${successor}, or set BTCPP_format="3" on <root>`;
  }
  if (id === "include" || id === "BehaviorTree") return "move it out of this tree, to directly under <root>";
  if (document.treeIds.has(id)) return `to call that tree, write <SubTree ID=${quoted(id)}/>`;
  const define = "define it in a YAML leaf file or a plugin";
  return (
    didYouMean(id, types.ids(tree.format)) ??
    (purpose === "run" ? define : `${define}, or declare it in a <TreeNodesModel>`)
  );
}

function checkChildren(node: NodeSpec, model: NodeModel, check: TreeCheck): void {
  const { id, children } = node;
  const { kind, childCount } = model;
  const count = children.length;
  const { report } = check;
  if (kind === "decorator") {
    if (count === 1) return;
    const fix = count === 0 ? "put the node that it applies to inside it" : "wrap them in a <Sequence> or a <Fallback>";
    report.error(node, "child-count", `${id} takes exactly one child, and has ${count}`, fix);
  } else if (kind !== "control") {
    if (count === 0) return;
    const fix = "end its tag with />, and put the nodes side by side in a <Sequence>";
    report.error(node, "child-count", `${id} cannot have children, and has ${count}`, fix);
  } else if (count < (childCount?.min ?? 1) || count > (childCount?.max ?? Infinity)) {
    const { min = 1, max = Infinity } = childCount ?? {};
    const range = min === max ? `exactly ${min}` : `${min} or ${max === Infinity ? "more" : max}`;
    const loads = count > 0 && id !== "TryCatch";
    const message = `${id} takes ${range} children, and has ${count}${loads ? ": ticking it will end the run" : ""}`;
    const fix = count < min ? `add ${min - count}` : "group some of them in a <Sequence>";
    report.add(loads ? "warning" : "error", node, "child-count", message, fix);
  } else if (id === "ReactiveSequence") {
    const second = children.filter((child) => child.id === "AsyncSequence")[1];
    const message = "a ReactiveSequence can have only one AsyncSequence among its children";
    if (second !== undefined) report.error(second, "async-children", message, "make this one a Sequence");
  } else if (id === "Parallel" || id === "ParallelAll") {
    for (const attribute of THRESHOLD_PORTS.flatMap((name) => attributeOf(node, name) ?? [])) {
      if ((numberFromText(attribute.value) ?? 0) <= count) continue;
      const message = `${attribute.name} is more than the ${count} children of this ${id}: ticking it will end the run`;
      report.warn(atValue(node, attribute), "child-count", message, `write at most ${count}, or -1 for all`);
    }
  }
}
