import { defineDecorator, isSameData, type NodeContext, z } from "../../node-api.js";
import { defineInstantLeaf, fireOnce, isFalse, startsAfresh } from "./instant-leaf.js";

const UNCHANGED = isFalse("The goal has not changed.");

export const watchedGoalPorts = {
  goal: z.unknown().optional().meta({ typeName: "pose", description: "The key goal, unless given" }),
  goals: z.unknown().optional().meta({ typeName: "poses", description: "The key goals, unless given" }),
};

export const watchedGoalMemory = { seen: null as unknown[] | null };

type Watcher = NodeContext<typeof watchedGoalPorts, never, typeof watchedGoalMemory>;

/** Whether the goal or the goals differ from those at the last call. At first they do. */
export function goalHasChanged(node: Pick<Watcher, "memory" | "tryRead" | "readKey">): boolean {
  const now = (["goal", "goals"] as const).map((name) => node.tryRead(name) ?? node.readKey(name) ?? null);
  if (isSameData(node.memory.seen, now)) return false;
  node.memory.seen = now;
  return true;
}

export const goalChangeNodes = [
  defineInstantLeaf({
    id: "GoalUpdated",
    kind: "condition",
    description: "Succeeds when the goal changes while the branch that it guards runs.",
    inputs: watchedGoalPorts,
    memory: watchedGoalMemory,
    run(_, leaf) {
      const isFresh = leaf.memory.seen === null || startsAfresh(leaf);
      return goalHasChanged(leaf) && !isFresh ? fireOnce(leaf) : UNCHANGED;
    },
  }),
  defineInstantLeaf({
    id: "GlobalUpdatedGoal",
    kind: "condition",
    description: "Succeeds on its first tick of a run, and whenever the goal has changed since its last.",
    inputs: watchedGoalPorts,
    memory: watchedGoalMemory,
    run: (_, leaf) => (goalHasChanged(leaf) ? fireOnce(leaf) : UNCHANGED),
  }),
  defineDecorator({
    id: "GoalUpdatedController",
    description: "Starts its child at first and for each new goal, and is RUNNING in between.",
    inputs: watchedGoalPorts,
    memory: watchedGoalMemory,
    tick(node) {
      const isFirst = node.state === "IDLE";
      node.setRunning();
      // Not looking while the child runs keeps a change for afterwards. Nav2 loses it, and drives to the old goal.
      const result = node.child.state === "RUNNING" || goalHasChanged(node) || isFirst ? node.child.tick() : "RUNNING";
      if (result === "RUNNING") node.wakeAt(Infinity);
      return result;
    },
  }),
];
