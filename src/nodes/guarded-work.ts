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

/** Whether a reactive node above has a later branch. */
export function mayGuard(slot: Slot): boolean {
  const { parent } = slot;
  return parent !== undefined && ((isReactive(parent) && slot !== parent.children.at(-1)) || mayGuard(parent));
}

/**
 * After a pause a guard has no answer, and its RUNNING would cost the guarded branch its place. So that branch, which
 * has started nothing since, is left as it is for as long as the guard runs.
 */
export function holdDormantWork(guard: Slot): void {
  for (let branch = guard; branch.parent !== undefined; branch = branch.parent) {
    if (!isReactive(branch.parent)) continue;
    for (const work of branch.parent.children) if (work !== branch && work.isDormant) work.holdFor(guard);
  }
}

function isReactive({ model }: Slot): boolean {
  return model.reactive ?? REACTIVE.has(model.id);
}
