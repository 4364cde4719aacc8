import type { NodeOutline } from "../events.js";

const known = new WeakMap<NodeOutline, readonly string[]>();

/** One line for each node, which tells trees apart but ignores comments, layout and the order of attributes. */
export function outlineLines(root: NodeOutline): readonly string[] {
  const lines = known.get(root) ?? linesOf(root);
  known.set(root, lines);
  return lines;
}

/** The first place at which two outlines differ, if they do. */
export function describeDifference(saved: readonly string[], loaded: readonly string[]): string | undefined {
  for (let index = 0; index < Math.max(saved.length, loaded.length); index++) {
    if (saved[index] === loaded[index]) continue;
    return `it has ${saved[index] ?? "nothing"} where this one has ${loaded[index] ?? "nothing"}`;
  }
  return undefined;
}

function linesOf({ id, path, ports, children }: NodeOutline): string[] {
  const attributes = Object.entries(ports).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
  return [`<${id}${attributes.sort().join("")}> at ${path}`, ...children.flatMap(linesOf)];
}
