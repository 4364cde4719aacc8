// The ledger in memory: 100,000 goals with random halts, then a million steps of the property test.
import { MemoryGraph } from "../../src/adapters/memory/graph.js";
import { runChaos } from "../goals/chaos.js";
import { serve, startNode } from "../runtime/harness.js";
import { soak } from "./soak-tree.js";

export async function run() {
  const { tree, leaves, observer, report } = soak(100_000);
  const graph = new MemoryGraph({ resultTimeoutMs: 1000 });
  const server = serve(graph, "/work", (_, index) => ({ durationMs: (index * 7) % 60 }));
  const node = startNode(tree, { graph, leaves, observers: [observer] });
  node.untilState("succeeded", Infinity);
  report(server.live.length);

  const totals = { seeds: 0, steps: 0, goals: 0 };
  while (totals.steps < 1_000_000) {
    const { steps, goals } = runChaos(1000 + totals.seeds++);
    totals.steps += steps;
    totals.goals += goals;
  }
  console.log(`The promise held for ${totals.steps} steps and ${totals.goals} goals, on ${totals.seeds} random trees.`);
}
