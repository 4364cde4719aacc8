import type { NodeKind } from "../engine/manifest.js";
import { attributeOf, type XmlElement } from "./parse-xml.js";
import type { Report } from "./report.js";

export interface DeclaredPort {
  readonly name: string;
  readonly direction: "input" | "output" | "inout";
  readonly defaultText: string | undefined;
}

/** An entry of a `<TreeNodesModel>`: a node that editors know of, with no code behind it. */
export interface DeclaredModel {
  readonly id: string;
  readonly kind: NodeKind;
  readonly ports: readonly DeclaredPort[];
}

/** The tags of the explicit form, `<Action ID="X">`, which are also the tags of a model. */
export const KIND_OF_TAG: ReadonlyMap<string, NodeKind> = new Map([
  ["Action", "action"],
  ["Condition", "condition"],
  ["Control", "control"],
  ["Decorator", "decorator"],
  ["SubTree", "subtree"],
]);

const DIRECTION_OF_TAG: ReadonlyMap<string, DeclaredPort["direction"]> = new Map([
  ["input_port", "input"],
  ["output_port", "output"],
  ["inout_port", "inout"],
  // Nav2's palette spells it this way.
  ["bidirectional_port", "inout"],
]);

/** The entries of every `<TreeNodesModel>` under a `<root>`. */
export function declaredModels(root: XmlElement, report: Report): DeclaredModel[] {
  const entries = root.children.filter(({ name }) => name === "TreeNodesModel").flatMap(({ children }) => children);
  return entries.flatMap((entry) => {
    const kind = KIND_OF_TAG.get(entry.name);
    const id = attributeOf(entry, "ID")?.value;
    if (kind === undefined) return [];
    if (id) return [{ id, kind, ports: entry.children.flatMap(declaredPort) }];
    const severity = kind === "subtree" ? "error" : "warning";
    report.add(severity, entry, "missing-id", `this <${entry.name}> model has no ID`, 'add ID="..."');
    return [];
  });
}

function declaredPort(element: XmlElement): DeclaredPort[] {
  const direction = DIRECTION_OF_TAG.get(element.name);
  const name = attributeOf(element, "name")?.value;
  if (direction === undefined || !name) return [];
  // An empty default is no default, as in BehaviorTree.CPP.
  return [{ name, direction, defaultText: attributeOf(element, "default")?.value || undefined }];
}
