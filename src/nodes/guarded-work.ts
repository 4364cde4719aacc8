import type { Slot } from "../engine/slot.js";

const REACTIVE = new Set(["ReactiveSequence", "ReactiveFallback", "WhileDoElse"]);

/** The branch that still runs while a reactive node above asks this one again, if there is one. */
export function guardedWork(slot: Slot): Slot | undefined {
  const { parent } = slot;
  if (parent === undefined) return undefined;
  const work = isReactive(parent)
    ? parent.children.find((child) => child !== slot && child.state === "RUNNING")
    : undefined;
  return work ?? guardedWork(parent);
}

export function isUnderReactiveNode({ parent }: Slot): boolean {
  return parent !== undefined && (isReactive(parent) || isUnderReactiveNode(parent));
}

function isReactive({ model }: Slot): boolean {
  return model.reactive ?? REACTIVE.has(model.id);
}
