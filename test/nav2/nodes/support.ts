import { fileURLToPath } from "node:url";
import { MemoryGraph } from "../../../src/adapters/memory/graph.js";
import { nav2Leaves } from "../../../src/nav2/nodes/leaves.js";
import { installedRoundRobin } from "../../../src/nav2/round-robin.js";
import { startNode } from "../../runtime/harness.js";
import { scriptedNav2 } from "../navigator/scripted-nav2.js";

/** Nav2's own trees and palettes, which are no part of this repository. Lyrical's are those of main. */
export const STOCK_FOLDER = fileURLToPath(new URL("../../../../shared/trees/", import.meta.url));
export const STOCK_RELEASES = ["humble", "jazzy", "kilted", "main"];

/** An ordinary node, with no navigator, whose tree uses Nav2's nodes among scripted Nav2 servers. */
export function startTree(xml, values = {}, parameters = {}) {
  const graph = new MemoryGraph();
  const nav2 = scriptedNav2(graph);
  const blackboard = Object.entries(values);
  const leaves = [...nav2Leaves, installedRoundRobin(() => undefined)];
  const node = startNode(xml, { graph, leaves, parameters: { blackboard, ...parameters } });
  return Object.assign(node, { nav2, write: (changes) => node.runtime.runs.write(Object.entries(changes)) });
}
