import type { TreeNode } from "../../engine/tree-node.js";

const REACTIVE = new Set(["ReactiveSequence", "ReactiveFallback", "WhileDoElse"]);

/** Whether a reactive node above is asking this one again, while another of its branches runs. */
export function guardsRunningWork(node: TreeNode): boolean {
  const { parent } = node;
  if (parent === undefined) return false;
  const siblingRuns = (): boolean => parent.children.some((child) => child !== node && child.state === "RUNNING");
  return (REACTIVE.has(parent.id) && siblingRuns()) || guardsRunningWork(parent);
}
