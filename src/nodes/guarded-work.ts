import type { Slot } from "../engine/slot.js";

const REACTIVE = new Set(["ReactiveSequence", "ReactiveFallback", "WhileDoElse"]);

/** The branch that still runs while a reactive node above asks this one again, if there is one. */
export function guardedWork(slot: Slot): Slot | undefined {
  const { parent } = slot;
  if (parent === undefined) return undefined;
  const isReactive = parent.model.reactive ?? REACTIVE.has(parent.model.id);
  const work = isReactive ? parent.children.find((child) => child !== slot && child.state === "RUNNING") : undefined;
  return work ?? guardedWork(parent);
}
