import { z } from "zod";
import { input } from "../../engine/ports.js";
import type { TickResult } from "../../engine/status.js";
import { ConditionNode, DecoratorNode, type NodeSetup } from "../../engine/tree-node.js";
import type { LeafDefinition } from "../../nodes/define-leaf.js";
import { guardsRunningWork } from "./guards-running-work.js";
import { sameMessage } from "./same-message.js";

const UNCHANGED = ["CONDITION_FALSE", "The goal has not changed."] as const;

export const watchedGoalPorts = {
  goal: input(z.unknown().optional().meta({ typeName: "pose", description: "The key goal, unless given" })),
  goals: input(z.unknown().optional().meta({ typeName: "poses", description: "The key goals, unless given" })),
};

/** Gives a function that says whether the goal or the goals differ from those at its last call. At first they do. */
export function watchGoal(setup: NodeSetup): () => boolean {
  const ports = Object.keys(watchedGoalPorts).map((name) => ({ name, reader: setup.input(name) }));
  let seen: unknown;
  return () => {
    const before = seen;
    seen = ports.map(({ name, reader }) => reader.tryRead() ?? setup.blackboard.get(name));
    return !sameMessage(before, seen);
  };
}

class GoalUpdatedNode extends ConditionNode {
  readonly #hasChanged = watchGoal(this.slot.setup);
  #hasLooked = false;

  protected override onTick(): TickResult {
    // A reactive parent makes its guard IDLE on every tick. Nav2 takes each for a fresh start, and so sees no change.
    const isFresh = !this.#hasLooked || (this.state === "IDLE" && !guardsRunningWork(this));
    this.#hasLooked = true;
    return this.#hasChanged() && !isFresh ? "SUCCESS" : this.fail(...UNCHANGED);
  }
}

class GlobalUpdatedGoalNode extends ConditionNode {
  readonly #hasChanged = watchGoal(this.slot.setup);

  protected override onTick(): TickResult {
    return this.#hasChanged() ? "SUCCESS" : this.fail(...UNCHANGED);
  }
}

class GoalUpdatedControllerNode extends DecoratorNode {
  readonly #hasChanged = watchGoal(this.slot.setup);

  protected override onTick(): TickResult {
    const isFirst = this.state === "IDLE";
    this.slot.setState("RUNNING");
    // Not looking while the child runs keeps a change for afterwards. Nav2 loses it, and drives to the old goal.
    return this.child.state === "RUNNING" || this.#hasChanged() || isFirst ? this.child.tick() : "RUNNING";
  }
}

export const GoalUpdated: LeafDefinition = {
  id: "GoalUpdated",
  kind: "condition",
  description: "Succeeds when the goal changes while the branch that it guards runs.",
  ports: watchedGoalPorts,
  create: (setup) => new GoalUpdatedNode(setup),
};

export const GlobalUpdatedGoal: LeafDefinition = {
  id: "GlobalUpdatedGoal",
  kind: "condition",
  description: "Succeeds on its first tick of a run, and whenever the goal has changed since its last.",
  ports: watchedGoalPorts,
  create: (setup) => new GlobalUpdatedGoalNode(setup),
};

export const GoalUpdatedController: LeafDefinition = {
  id: "GoalUpdatedController",
  kind: "decorator",
  description: "Starts its child at first and for each new goal, and is RUNNING in between.",
  ports: watchedGoalPorts,
  create: (setup) => new GoalUpdatedControllerNode(setup),
};
