import type { AttributeSpec, NodeSpec } from "../engine/tree-spec.js";
import type { Severity } from "../xml/diagnostic.js";
import type { DocumentTree, TreeDocument } from "../xml/read-document.js";
import type { Place, Report } from "../xml/report.js";
import type { NodeTypes } from "./node-types.js";

/** What every rule is given. */
export interface CheckContext {
  readonly document: TreeDocument;
  readonly types: NodeTypes;
  readonly report: Report;
  /** Names that stand for numbers. */
  readonly enums: readonly string[];
  /** Running needs a main tree, and code behind every node. Inspecting needs neither. */
  readonly purpose: "run" | "inspect";
}

/** What a rule about one node is given. */
export interface TreeCheck extends CheckContext {
  readonly tree: DocumentTree;
  /** For what BehaviorTree.CPP refuses only in a tree that the main one reaches. */
  readonly severity: Severity;
}

export const ADD_FORMAT_4 = 'this file is read as version 3: add BTCPP_format="4" to <root>';

export function atName(node: NodeSpec, attribute: AttributeSpec): Place {
  return { source: node.source, offset: attribute.nameOffset };
}

/** Where character `index` of an attribute's value is in the file, in which an entity or a CRLF takes more room. */
export function atValue(node: NodeSpec, attribute: AttributeSpec, index = 0): Place {
  const longForm = /&(?:amp|lt|gt|quot|apos|#\d+|#x[\da-f]+);|\r\n/iy;
  let offset = attribute.valueOffset;
  for (let passed = 0; passed < index; passed++) {
    longForm.lastIndex = offset;
    offset = longForm.test(node.source.text) ? longForm.lastIndex : offset + 1;
  }
  return { source: node.source, offset };
}
