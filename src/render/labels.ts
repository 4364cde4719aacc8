/**
 * A short label for each node, and no two alike. A name that several nodes share gets the nearest name above it that
 * none does, and then each step of its path at which it parts from the rest: "Kitchen › Visit#2 › Drive".
 * `ancestors` gives the nearest first.
 */
export function labelNodes<Node extends { readonly name: string; readonly path: string }>(
  nodes: readonly Node[],
  ancestors: (node: Node) => Node[],
): Map<Node, string> {
  const nameCounts = count(nodes.map(({ name }) => name));
  const alike = new Map<string, Node[]>();
  const labels = new Map<Node, string>();
  for (const node of nodes) {
    // The root is above every node, so its name tells nothing.
    const place = [node, ...ancestors(node).slice(0, -1)].find(({ name }) => nameCounts.get(name) === 1);
    const start = place === undefined || place === node ? "" : `${place.name} › `;
    const group = alike.get(start + node.name) ?? [];
    alike.set(start + node.name, group);
    group.push(node);
    labels.set(node, start);
  }
  for (const group of alike.values()) {
    const below = count(group.flatMap((node) => [node, ...ancestors(node)]));
    for (const node of group) {
      const line = [node, ...ancestors(node)];
      const partings = line.filter((step, index) => below.get(step) !== below.get(line[index + 1] ?? step));
      const steps = partings.reverse().map(({ path }) => path.slice(path.lastIndexOf("/") + 1));
      labels.set(node, labels.get(node) + [...steps, ...(partings.includes(node) ? [] : [node.name])].join(" › "));
    }
  }
  return labels;
}

function count<Item>(items: readonly Item[]): Map<Item, number> {
  const counts = new Map<Item, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}
