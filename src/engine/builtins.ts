import type { NodeManifest } from "./manifest.js";
import type { TreeFormat } from "./tree-spec.js";

const NONE = new Map<string, NodeManifest>();

/** The node types that every tree of that format can use, by ID. */
export function builtinManifests(_format: TreeFormat): ReadonlyMap<string, NodeManifest> {
  return NONE;
}
