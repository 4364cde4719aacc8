import type { LeafDefinition } from "../../nodes/define-leaf.js";

/** Makes an action start again when it is ticked after it has finished, as under a PipelineSequence. */
export function rerunEveryTick(leaf: LeafDefinition): LeafDefinition {
  return {
    ...leaf,
    create(setup, host) {
      const node = leaf.create(setup, host);
      node.slot.isStateful = false;
      return node;
    },
  };
}
