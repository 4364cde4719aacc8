import { HOOK_NAMES } from "../engine/hooks.js";
import type { NodeSpec } from "../engine/tree-spec.js";
import { quoted, type Severity } from "../xml/diagnostic.js";
import { didYouMean } from "../xml/did-you-mean.js";
import {
  MAX_DEPTH,
  MAX_EXPANDED_BYTES,
  MAX_NODES,
  MAX_PATH_BYTES,
  MAX_SCRIPT_BYTES,
  TOO_DEEP,
  TOO_MANY_NODES,
} from "../xml/limits.js";
import { attributeOf } from "../xml/parse-xml.js";
import type { DocumentTree } from "../xml/read-document.js";
import type { Report } from "../xml/report.js";
import type { CheckContext } from "./context.js";

const MOST_LISTED = 8;

/** The tree to run: the one asked for, the one that the file names, or the only one. */
export function chooseMainTree(
  asked: string | undefined,
  { document, report, purpose }: CheckContext,
): string | undefined {
  const { treeIds, namedMain, place } = document;
  const [firstId] = treeIds;
  const wanted = asked ? { id: asked, place } : namedMain;
  if (firstId === undefined) {
    const isPalette = purpose === "inspect" && !asked && document.models.length > 0;
    if (!isPalette && !report.hasErrors) {
      report.error(place, "no-main-tree", "the file holds no tree", 'add <BehaviorTree ID="Main"> with one node in it');
    }
  } else if (wanted !== undefined) {
    if (treeIds.has(wanted.id)) return wanted.id;
    const fix = suggestTree(wanted.id, treeIds);
    report.error(wanted.place, "no-main-tree", `the main tree ${quoted(wanted.id)} does not exist`, fix);
  } else if (treeIds.size === 1) {
    return firstId;
  } else {
    const message = `there are ${treeIds.size} trees (${listTrees(treeIds)}), and none is named as the one to run`;
    const fix = 'add main_tree_to_execute="..." to <root>, or choose a main tree when you load it';
    report.add(purpose === "run" ? "error" : "warning", place, "no-main-tree", message, fix);
  }
  return undefined;
}

/** The fix for a tree's name that is not among `treeIds`. */
export function suggestTree(id: string, treeIds: ReadonlySet<string>): string {
  return didYouMean(id, treeIds) ?? `name one of ${listTrees(treeIds)}`;
}

function listTrees(treeIds: ReadonlySet<string>): string {
  return [...treeIds].slice(0, MOST_LISTED).map(quoted).join(", ") + (treeIds.size > MOST_LISTED ? ", ..." : "");
}

interface Size {
  readonly nodes: number;
  readonly levels: number;
  readonly bytes: number;
  readonly scriptBytes: number;
  /** Of every node's path, from this node down. */
  readonly pathBytes: number;
}

const NOTHING: Size = { nodes: 0, levels: 0, bytes: 0, scriptBytes: 0, pathBytes: 0 };
const SCRIPT_ATTRIBUTES: ReadonlySet<string> = new Set([...HOOK_NAMES, "code", "if"]);
/** Counted for every attribute, so that a flood of tiny ones weighs what it costs. */
const BYTES_PER_ATTRIBUTE = 32;

/**
 * Follows SubTree calls, finding missing trees, circles and sizes past the limits without expanding anything.
 * Returns every tree, callees first, with the severity of its mistakes: errors only where the main tree reaches.
 */
export function checkCalls(mainTree: string | undefined, context: CheckContext): Map<DocumentTree, Severity> {
  const { document, report } = context;
  const severities = new Map<DocumentTree, Severity>();
  const sizes = new Map<string, Size>();
  const chain: string[] = [];
  const declared = new Set(document.models.filter(({ kind }) => kind === "subtree").map(({ id }) => id));
  let severity: Severity = "error";

  function measureTree(tree: DocumentTree, levelsAbove: number): Size {
    const known = sizes.get(tree.id);
    if (known !== undefined) return known;
    chain.push(tree.id);
    const body = measure(tree.root, levelsAbove);
    const size = { ...body, bytes: body.bytes + BYTES_PER_ATTRIBUTE * tree.ports.length };
    chain.pop();
    sizes.set(tree.id, size);
    severities.set(tree, severity);
    return size;
  }

  function measure(node: NodeSpec, levelsAbove: number): Size {
    let { nodes, levels, bytes, scriptBytes, pathBytes } =
      levelsAbove < MAX_DEPTH ? measureCallee(node, levelsAbove + 1) : NOTHING;
    for (const { name, value } of node.attributes) {
      bytes += BYTES_PER_ATTRIBUTE + value.length;
      if (SCRIPT_ATTRIBUTES.has(name)) scriptBytes += value.length;
    }
    for (const child of levelsAbove < MAX_DEPTH ? node.children : []) {
      const size = measure(child, levelsAbove + 1);
      nodes += size.nodes;
      bytes += size.bytes;
      scriptBytes += size.scriptBytes;
      pathBytes += size.pathBytes;
      levels = Math.max(levels, size.levels);
    }
    pathBytes += (nodes + 1) * (attributeOf(node, "name")?.value || (node.calls ?? node.id)).length;
    const size = { nodes: nodes + 1, levels: levels + 1, bytes, scriptBytes, pathBytes };
    if (severity === "error") refuseIfTooLarge(node, size, levelsAbove, report);
    return size;
  }

  function measureCallee(node: NodeSpec, levelsAbove: number): Size {
    const { calls } = node;
    if (calls === undefined) return NOTHING;
    const callee = document.trees.get(calls);
    if (callee !== undefined && !chain.includes(calls)) return measureTree(callee, levelsAbove);
    if (severity === "warning" && !report.wantsWarnings) return NOTHING;
    if (callee !== undefined) {
      const circle = [...chain.slice(chain.indexOf(calls)), calls].map(quoted).join(" -> ");
      const fix = "to go round again, use Repeat or KeepRunningUntilFailure";
      report.add(severity, node, "circular-subtree", `a tree cannot contain itself: ${circle}`, fix);
    } else if (!document.treeIds.has(calls)) {
      const fix = didYouMean(calls, document.treeIds) ?? 'define it, or bring in its file with <include path="..."/>';
      if (declared.has(calls)) {
        // An editor saves each tree of a project with models of the others, and no includes.
        const message = `the tree ${quoted(calls)} is only declared in a TreeNodesModel, and cannot run`;
        report.add(context.purpose === "run" ? severity : "warning", node, "not-runnable", message, fix);
      } else {
        report.add(severity, node, "unknown-node", `there is no tree ${quoted(calls)} to call`, fix);
      }
    }
    return NOTHING;
  }

  // Without a main tree, any of them may be the one that runs.
  const main = mainTree === undefined ? undefined : document.trees.get(mainTree);
  if (main !== undefined) {
    measureTree(main, 0);
    severity = "warning";
  }
  for (const tree of document.trees.values()) measureTree(tree, 0);
  return severities;
}

function refuseIfTooLarge(node: NodeSpec, size: Size, levelsAbove: number, report: Report): void {
  const start = "with its subtrees expanded, the tree has";
  const fix = "every call of a subtree is a copy of it: repeat with a loop instead";
  if (levelsAbove + size.levels > MAX_DEPTH) report.stop(node, "limit", `${start} ${TOO_DEEP}`, "flatten it");
  if (size.nodes > MAX_NODES) report.stop(node, "limit", `${start} ${TOO_MANY_NODES}`, fix);
  const over = (limit: number, what: string): string =>
    `${start} more than the limit of ${limit / 2 ** 20} MiB of ${what}`;
  if (size.bytes > MAX_EXPANDED_BYTES) report.stop(node, "limit", over(MAX_EXPANDED_BYTES, "attributes"), fix);
  if (size.scriptBytes > MAX_SCRIPT_BYTES) report.stop(node, "limit", over(MAX_SCRIPT_BYTES, "scripts"), fix);
  if (size.pathBytes > MAX_PATH_BYTES) {
    const shorten = "a node's path repeats the name of every node above it: shorten the names";
    report.stop(node, "limit", over(MAX_PATH_BYTES, "node paths"), shorten);
  }
}
