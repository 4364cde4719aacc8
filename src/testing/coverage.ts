import { drawSvg } from "../render/draw-svg.js";
import { type DrawnNode, descendants } from "../render/drawn-node.js";
import type { Standing } from "../render/standing.js";
import type { NodeOutline } from "../runtime/events.js";
import type { TreeActivity } from "./scenario/witness.js";

const OUTCOMES = ["succeeded", "failed", "halted"] as const;
const FILLS = { none: "#f9d0cd", some: "#fdeebb", all: "#d2efd4" };

/** What the nodes of each tree did in all the tests together. */
export function mergeActivity(runs: Iterable<TreeActivity>): TreeActivity[] {
  const trees = new Map<string, TreeActivity>();
  for (const { seen, ...tree } of runs) {
    // Tests name one file in different ways, and each inline tree has its test file's name.
    const key = JSON.stringify([tree.treeId, tree.root]);
    const merged = trees.get(key) ?? { ...tree, seen: new Map<number, Set<Standing>>() };
    trees.set(key, merged);
    for (const [uid, standings] of seen) merged.seen.set(uid, new Set([...(merged.seen.get(uid) ?? []), ...standings]));
  }
  return [...trees.values()];
}

/** What no test made a node do. Only one that was seen RUNNING between two ticks could have been halted. */
export function gapsOf({ uid }: NodeOutline, { seen }: TreeActivity): string[] {
  const standings = seen.get(uid);
  if (standings === undefined) return ["ran"];
  return OUTCOMES.filter((outcome) => !standings.has(outcome) && (outcome !== "halted" || standings.has("running")));
}

function describeGaps(gaps: readonly string[]): string {
  return gaps.length === 0 ? "covered" : `never ${gaps.join(", ")}`;
}

/** The tree, indented, with what each node never did. */
export function tellCoverage(tree: TreeActivity): string[] {
  const nodes = descendants(tree.root);
  const labels = nodes.map(({ name, path }) => "  ".repeat(path.split("/").length) + name);
  const width = labels.reduce((widest, { length }) => Math.max(widest, Math.min(length, 60)), 0);
  const gaps = nodes.map((node) => gapsOf(node, tree));
  const ran = nodes.filter(({ uid }) => tree.seen.has(uid)).length;
  const covered = gaps.filter(({ length }) => length === 0).length;
  return [
    `Coverage of ${tree.treeId} in ${tree.file}: ${ran} of ${nodes.length} nodes ran, and ${covered} ended in every way.`,
    ...labels.map((label, index) => `${label.padEnd(width)}  ${describeGaps(gaps[index] ?? [])}`),
  ];
}

/** Red for a node that never ran, amber for one with a gap and green for the rest. Each box says it in words too. */
export function drawCoverage(tree: TreeActivity): string {
  const drawn = (node: NodeOutline): DrawnNode => {
    const gaps = gapsOf(node, tree);
    const fill = FILLS[!tree.seen.has(node.uid) ? "none" : gaps.length > 0 ? "some" : "all"];
    return { ...node, fill, status: describeGaps(gaps), children: node.children.map(drawn) };
  };
  return drawSvg(drawn(tree.root));
}
