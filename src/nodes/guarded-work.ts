// A guard branch is a child that a reactive node asks again on every tick, while a later one, the work, runs.
import { hasPrecondition } from "../engine/hooks.js";
import type { Slot } from "../engine/slot.js";

const REACTIVE = new Set(["ReactiveSequence", "ReactiveFallback", "WhileDoElse"]);
const INSTANT = new Set(["Script", "SetBlackboard", "AlwaysSuccess", "AlwaysFailure"]);
const MAY_NOT_TICK = new Set(["RunOnce", "Precondition"]);

/** The outermost branch that still runs while a reactive node above asks this one again, if there is one. */
export function guardedWork(slot: Slot): Slot | undefined {
  const { parent } = slot;
  if (parent === undefined) return undefined;
  const isLaterWork = ({ uid, state }: Slot): boolean => uid > slot.uid && state === "RUNNING";
  return guardedWork(parent) ?? (isReactive(parent) ? parent.children.findLast(isLaterWork) : undefined);
}

/** Those that hold this node, innermost first. */
export function guardBranches(slot: Slot): Slot[] {
  const outer = slot.parent ? guardBranches(slot.parent) : [];
  return isGuardBranch(slot) ? [slot, ...outer] : outer;
}

/** Whether a leaf runs in this branch that does more than ask, such as the remedy for a guard that has failed. */
export function isActing(branch: Slot): boolean {
  if (branch.state !== "RUNNING") return false;
  return branch.children.length > 0 ? branch.children.some(isActing) : !onlyAsks(branch);
}

/** The guard branch that asks this leaf on every tick of its work, so that it may as well be asked from its start. */
export function questionAround(leaf: Slot): Slot | undefined {
  return onlyAsks(leaf) ? sureGuard(leaf)?.branch : undefined;
}

/** Whether it, or a node above it, is left alone. */
export function isUnticked(slot: Slot): boolean {
  return slot.isLeftAlone || (slot.parent !== undefined && isUnticked(slot.parent));
}

/**
 * A guard's RUNNING would cost the work its place. This leaves the work as it is, neither ticked nor halted, for as long
 * as the guard runs. It gives the branches that it holds, of which only a `dormant` one has no goal running.
 */
export function holdWork(guard: Slot, which: "dormant" | "any"): Slot[] {
  const held = guardBranches(guard)
    .flatMap((branch) => branch.parent?.children.filter(({ uid }) => uid > branch.uid) ?? [])
    .filter((work) => (which === "any" ? work.state === "RUNNING" : work.isDormant));
  for (const work of held) work.holdFor(guard);
  return held;
}

/** `mustSucceed` is the answer of this node that lets the work go on. */
function sureGuard(slot: Slot): { branch: Slot; mustSucceed: boolean } | undefined {
  const { parent, spec } = slot;
  if (parent === undefined || MAY_NOT_TICK.has(spec.id) || hasPrecondition(spec)) return undefined;
  const { id } = parent.model;
  const losesNothing = (other: Slot): boolean =>
    other === slot || onlyAsks(other) || (other.uid > slot.uid && other.state === "IDLE");
  const outer = parent.children.every(losesNothing) ? sureGuard(parent) : undefined;
  const ticksAll = outer?.mustSucceed ? /Sequence|Parallel/ : /Fallback|Parallel/;
  if (outer && (slot === parent.children[0] || ticksAll.test(id)))
    return { ...outer, mustSucceed: outer.mustSucceed !== (id === "Inverter") };
  return isGuardBranch(slot) ? { branch: slot, mustSucceed: id !== "ReactiveFallback" } : undefined;
}

function isGuardBranch(slot: Slot): boolean {
  const { parent } = slot;
  if (parent === undefined || !isReactive(parent)) return false;
  return parent.model.id === "WhileDoElse" ? slot === parent.children[0] : slot !== parent.children.at(-1);
}

function onlyAsks({ model, children }: Slot): boolean {
  if (children.length > 0) return children.every(onlyAsks);
  return (
    model.repeatable !== false && (model.kind === "condition" || model.callsOnce === true || INSTANT.has(model.id))
  );
}

function isReactive({ model }: Slot): boolean {
  return model.reactive ?? REACTIVE.has(model.id);
}
