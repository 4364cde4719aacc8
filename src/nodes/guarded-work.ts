import type { Slot } from "../engine/slot.js";

const REACTIVE = new Set(["ReactiveSequence", "ReactiveFallback", "WhileDoElse"]);
const INSTANT = new Set(["Script", "SetBlackboard", "AlwaysSuccess", "AlwaysFailure"]);

/** The outermost branch that still runs while a reactive node above asks this one again, if there is one. */
export function guardedWork(slot: Slot): Slot | undefined {
  const { parent } = slot;
  if (parent === undefined) return undefined;
  const isLaterWork = ({ uid, state }: Slot): boolean => uid > slot.uid && state === "RUNNING";
  return guardedWork(parent) ?? (isReactive(parent) ? parent.children.findLast(isLaterWork) : undefined);
}

/** Whether a reactive node above asks this one again while another branch runs. */
export function mayGuard(slot: Slot): boolean {
  return slot.parent !== undefined && (isAskedAgain(slot) || mayGuard(slot.parent));
}

/** The largest such branch around a node that does nothing but ask, so that it may as well be asked from its start. */
export function questionAround(slot: Slot): Slot | undefined {
  if (slot.parent === undefined || !onlyAsks(slot)) return undefined;
  return questionAround(slot.parent) ?? (isAskedAgain(slot) ? slot : undefined);
}

/** Whether it, or a node above it, is dormant. */
export function isLeftAlone(slot: Slot): boolean {
  return slot.isDormant || (slot.parent !== undefined && isLeftAlone(slot.parent));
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

function isAskedAgain(slot: Slot): boolean {
  const { parent } = slot;
  if (parent === undefined || !isReactive(parent)) return false;
  return parent.model.id === "WhileDoElse" ? slot === parent.children[0] : slot !== parent.children.at(-1);
}

function onlyAsks({ model, children }: Slot): boolean {
  if (children.length > 0) return model.id !== "RunOnce" && children.every(onlyAsks);
  return (
    model.repeatable !== false && (model.kind === "condition" || model.callsOnce === true || INSTANT.has(model.id))
  );
}

function isReactive({ model }: Slot): boolean {
  return model.reactive ?? REACTIVE.has(model.id);
}
