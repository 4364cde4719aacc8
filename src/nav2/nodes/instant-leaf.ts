import {
  defineLeaf,
  type Ending,
  type FailureReason,
  type LeafDefinition,
  type LeafSpec,
  type NodeContext,
  type None,
  type Shape,
  type Values,
} from "../../node-api.js";

interface InstantSpec<Inputs extends Shape, Outputs extends Shape, Memory extends object, Opened>
  extends Omit<LeafSpec<Inputs, Outputs, Memory>, "create"> {
  /** Opens endpoints when the tree is built. */
  setup?(leaf: NodeContext<Inputs, Outputs, Memory>): Opened;
  /** It needs no further tick until an input or a key changes, unless it asks for one with `wakeAt`. */
  run(inputs: Values<Inputs>, leaf: NodeContext<Inputs, Outputs, Memory>, opened: Opened): Ending;
}

/** Defines a leaf that answers at once, and afresh on every tick. */
export function defineInstantLeaf<
  Inputs extends Shape = None,
  Outputs extends Shape = None,
  Memory extends object = None,
  Opened = undefined,
>({ setup, run, ...basics }: InstantSpec<Inputs, Outputs, Memory, Opened>): LeafDefinition {
  return defineLeaf<Inputs, Outputs, Memory>({
    ...basics,
    rerun: true,
    create(leaf) {
      const opened = setup?.(leaf) as Opened;
      return () => {
        leaf.wakeAt(Infinity);
        return run(leaf.read(), leaf, opened);
      };
    },
  });
}

export function isFalse(message: string): FailureReason {
  return { code: "CONDITION_FALSE", message };
}

/** Succeeds for a condition that has just reset itself, so that its answer will differ on the next tick. */
export function fireOnce(leaf: Pick<NodeContext, "wakeAt" | "elapsedS">): "SUCCESS" {
  leaf.wakeAt(leaf.elapsedS);
  return "SUCCESS";
}

/**
 * Whether a condition that measures from its start must start again. A reactive parent makes its guard IDLE on every
 * tick. Nav2 takes each for a fresh start, and so never sees a change.
 */
export function startsAfresh(leaf: Pick<NodeContext, "state" | "guardsRunningWork">): boolean {
  return leaf.state === "IDLE" && !leaf.guardsRunningWork;
}
