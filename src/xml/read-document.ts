import { HOOK_NAMES } from "../engine/hooks.js";
import type { NodeModel } from "../engine/manifest.js";
import type { BehaviorSpec, NodeSpec } from "../engine/tree-spec.js";
import { type DeclaredModel, declaredModels, KIND_OF_TAG } from "./declared-models.js";
import { type Diagnostic, quoted } from "./diagnostic.js";
import { didYouMean } from "./did-you-mean.js";
import { attributeOf, type XmlElement } from "./parse-xml.js";
import { type ReadOptions, readFiles, type TreeFile } from "./read-files.js";
import { type Place, Report } from "./report.js";
import { treeIdsOf } from "./tree-search.js";

export interface DocumentTree extends BehaviorSpec {
  /** The `<BehaviorTree>` element. */
  readonly place: Place;
  readonly formatAssumed: boolean;
}

/** A file and its includes, read but not yet checked against any node type. */
export interface TreeDocument {
  /** The `<root>` of the first file. */
  readonly place: Place;
  readonly trees: ReadonlyMap<string, DocumentTree>;
  /** The ID in every `<BehaviorTree>`, even in one too broken to be in `trees`. */
  readonly treeIds: ReadonlySet<string>;
  readonly models: readonly DeclaredModel[];
  /** `main_tree_to_execute` of the first file. */
  readonly namedMain: { readonly id: string; readonly place: Place } | undefined;
}

const NO_CHILDREN: readonly NodeSpec[] = [];
const ROOT_CHILDREN = ["BehaviorTree", "TreeNodesModel", "include"];
const ATTRIBUTES_OF_TAG: ReadonlyMap<string, readonly string[]> = new Map([
  ["root", ["BTCPP_format", "main_tree_to_execute"]],
  ["BehaviorTree", ["ID"]],
  ["include", ["path", "ros_pkg"]],
]);

/** Reads the trees and models of a file and its includes. `version3Node` gives the node type of a tag, if any. */
export function readDocument(
  text: string,
  options: ReadOptions,
  version3Node: (id: string) => Pick<NodeModel, "yieldsItsId"> | undefined,
  report: Report,
): TreeDocument {
  const files = readFiles(text, options, report);
  const models = files.flatMap(({ root }) => declaredModels(root, report));
  const subtreePorts = new Map(models.filter(({ kind }) => kind === "subtree").map(({ id, ports }) => [id, ports]));

  const elements = new Map<string, TreeFile & { element: XmlElement }>();
  let unnamed = 0;
  for (const file of files) {
    for (const element of treeElements(file, report)) {
      const id = attributeOf(element, "ID")?.value || `BehaviorTree_${unnamed++}`;
      if (elements.has(id)) {
        const fate = file.format === 4 ? "replaces it" : "is ignored";
        const message = `an earlier tree has the ID ${quoted(id)} too, and this one ${fate}`;
        report.warn(element, "duplicate-tree", message, "rename or remove one of them");
        if (file.format === 3) continue;
      }
      elements.set(id, { ...file, element });
    }
  }

  const trees = new Map<string, DocumentTree>();
  for (const [id, { element, format, formatAssumed }] of elements) {
    // Version 3 lets a tree be called by using its ID as a tag.
    const namesTree = (tag: string): boolean => {
      if (format !== 3 || !elements.has(tag)) return false;
      const node = version3Node(tag);
      return node === undefined || (node.yieldsItsId === true && tag !== id);
    };
    const root = onlyChild(element, report);
    if (root === undefined) continue;
    const ports = format === 4 ? (subtreePorts.get(id) ?? []) : [];
    trees.set(id, { id, format, formatAssumed, root: toNode(root, namesTree, report), ports, place: element });
  }

  const place = (files.at(-1) as TreeFile).root;
  const main = attributeOf(place, "main_tree_to_execute");
  const namedMain = main
    ? { id: main.value, place: { source: place.source, offset: main.valueOffset } }
    : callerOfFound(files, place);
  return { place, trees, treeIds: new Set(elements.keys()), models, namedMain };
}

/** A tree that is alone in its document stays the main one when subtrees are found for it. */
function callerOfFound(files: readonly TreeFile[], place: Place): TreeDocument["namedMain"] {
  if (!files.some(({ isFound }) => isFound)) return undefined;
  const [id, other] = files.filter(({ isFound }) => !isFound).flatMap(({ root }) => treeIdsOf(root));
  return id !== undefined && other === undefined ? { id, place } : undefined;
}

/** Reads the models of a Groot palette, or of any tree file. */
export function readPalette(
  text: string,
  options: ReadOptions,
): { models: DeclaredModel[]; diagnostics: readonly Diagnostic[] } {
  const report = new Report({ warnings: false });
  const models = report.attempt(() => {
    const files = readFiles(text, options, report);
    const found = files.flatMap(({ root }) => declaredModels(root, report));
    if (found.length === 0) {
      const fix = "give a palette: a <root> with a <TreeNodesModel> in it";
      report.error((files.at(-1) as TreeFile).root, "no-models", "the file declares no nodes", fix);
    }
    return found;
  });
  return { models: models ?? [], diagnostics: report.diagnostics };
}

function treeElements({ root, format }: TreeFile, report: Report): XmlElement[] {
  warnOfAttributes(root, report);
  for (const child of root.children) {
    warnOfAttributes(child, report);
    if (ROOT_CHILDREN.includes(child.name) || !report.wantsWarnings) continue;
    const fix = didYouMean(child.name, ROOT_CHILDREN) ?? 'a node belongs inside <BehaviorTree ID="...">';
    report.warn(child, "ignored", `<${child.name}> means nothing directly under <root>, and is ignored`, fix);
  }
  const trees = root.children.filter(({ name }) => name === "BehaviorTree");
  for (const tree of trees) {
    if (format === 3 || root.children.length === 1 || attributeOf(tree, "ID")?.value) continue;
    report.error(tree, "missing-id", "this <BehaviorTree> has no ID, and is not alone in its file", 'add ID="..."');
  }
  return trees;
}

/** Editors add attributes of their own to these elements, so only near misses and guards are worth a warning. */
function warnOfAttributes({ name: tag, attributes, source }: XmlElement, report: Report): void {
  const known = ATTRIBUTES_OF_TAG.get(tag) ?? [];
  for (const { name, nameOffset } of attributes) {
    if (known.includes(name) || !report.wantsWarnings) continue;
    const isHook = HOOK_NAMES.some((hook) => hook === name);
    const fix = isHook ? "move it to the tree's top node, or to the <SubTree> that calls it" : didYouMean(name, known);
    if (fix === undefined) continue;
    report.warn({ source, offset: nameOffset }, "ignored", `${quoted(name)} means nothing on <${tag}>`, fix);
  }
}

function onlyChild(tree: XmlElement, report: Report): XmlElement | undefined {
  const [first, second] = tree.children;
  warnOfText(tree, report);
  if (first === undefined) report.error(tree, "child-count", "this <BehaviorTree> is empty", "put one node in it");
  if (second !== undefined) {
    const message = `a <BehaviorTree> has one top node, and this one has ${tree.children.length}`;
    report.error(second, "child-count", message, "wrap them in a <Sequence> or a <Fallback>");
    // Read as the fix would have it, so that mistakes further down are found in the same run.
    return { ...tree, name: "Sequence", attributes: [], textOffset: -1 };
  }
  return first;
}

/** An `ID` that the tag does not take stays among the attributes, for the checker to refuse. */
function toNode(element: XmlElement, namesTree: (tag: string) => boolean, report: Report): NodeSpec {
  const { name, source, offset } = element;
  let { attributes } = element;
  let id = name;
  let calls: string | undefined;
  const given = attributeOf(element, "ID");
  if (given !== undefined && (KIND_OF_TAG.has(name) || name === "SubTreePlus")) {
    attributes = attributes.filter((attribute) => attribute !== given);
    if (name.startsWith("SubTree")) calls = given.value || undefined;
    else id = given.value || name;
  }
  if (calls === undefined && namesTree(id)) [id, calls] = ["SubTree", id];
  warnOfText(element, report);
  const children =
    element.children.length === 0 ? NO_CHILDREN : element.children.map((child) => toNode(child, namesTree, report));
  return { id, calls, attributes, children, source, offset };
}

function warnOfText({ source, textOffset }: XmlElement, report: Report): void {
  if (textOffset < 0) return;
  const fix = "if it is a node, add the missing <; if it is a note, write <!-- note -->";
  report.warn({ source, offset: textOffset }, "ignored", "text inside a tree is ignored", fix);
}
