import type { Slot } from "../engine/slot.js";

const REACTIVE = new Set(["ReactiveSequence", "ReactiveFallback", "WhileDoElse"]);

/** The branch that still runs while a reactive node above asks this one again, if there is one. */
export function guardedWork(slot: Slot): Slot | undefined {
  const { parent } = slot;
  if (parent === undefined) return undefined;
  const work = isReactive(parent)
    ? parent.children.findLast((child) => child !== slot && child.state === "RUNNING")
    : undefined;
  return work ?? guardedWork(parent);
}

/** Whether a reactive node above has a later branch. */
export function mayGuard(slot: Slot): boolean {
  const { parent } = slot;
  return parent !== undefined && ((isReactive(parent) && slot !== parent.children.at(-1)) || mayGuard(parent));
}

/**
 * A guard's RUNNING would cost the guarded branch its place. This leaves that branch as it is, neither ticked nor halted,
 * for as long as the guard runs. A `dormant` one has started nothing since a pause.
 */
export function holdWork(guard: Slot, which: "dormant" | "any"): void {
  for (let branch = guard; branch.parent !== undefined; branch = branch.parent) {
    if (!isReactive(branch.parent)) continue;
    for (const work of branch.parent.children) {
      if (work !== branch && (which === "any" ? work.state === "RUNNING" : work.isDormant)) work.holdFor(guard);
    }
  }
}

function isReactive({ model }: Slot): boolean {
  return model.reactive ?? REACTIVE.has(model.id);
}
