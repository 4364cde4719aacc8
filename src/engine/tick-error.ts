import { messageOf } from "./thrown.js";
import type { TreeNode } from "./tree-node.js";

/** An error while ticking or halting. It ends the run: no Fallback can hide it. */
export class TickError extends Error {
  override readonly name: string = "TickError";
  /** The node that threw. The engine fills it in as the error leaves that node. */
  node: TreeNode | undefined;
}

/** A script read something that has no value yet. */
export class NoValueError extends TickError {}

/** A port has no value, or one of the wrong type. */
export class PortError extends TickError {
  override readonly name = "PortError";
}

/** Makes a TickError of anything thrown, and blames `node` unless a deeper node has the blame already. */
export function blame(thrown: unknown, node: TreeNode): TickError {
  const error = thrown instanceof TickError ? thrown : new TickError(messageOf(thrown), { cause: thrown });
  error.node ??= node;
  return error;
}
