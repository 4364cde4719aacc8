export { type LoadedTree, type LoadTreeOptions, loadTree, TreeLoadError } from "./app/load-tree.js";
export { type NodeEvent, type RunningNode, type StartNodeOptions, startNode } from "./app/start-node.js";
export { TickError } from "./engine/tick-error.js";
export * from "./node-api.js";
export type { Diagnostic } from "./xml/diagnostic.js";
export type { TreeFiles } from "./xml/tree-files.js";
