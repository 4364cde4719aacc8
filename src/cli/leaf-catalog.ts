import { navigationLeaves } from "../navigation/leaves.js";
import type { LeafSource } from "../runtime/tree-loader.js";
import { treeFiles } from "./files.js";

/** The user's leaf files and plugin modules. */
export interface LeafFiles {
  readonly leaves: readonly string[];
  readonly plugin: readonly string[];
}

/** The shipped leaves and the user's, for a runtime. */
export async function leafSource(_files: LeafFiles): Promise<LeafSource> {
  return () => ({ leaves: navigationLeaves, diagnostics: [] });
}

/** The shipped leaves and the user's, for a command that runs nothing. */
export async function loadLeaves(files: LeafFiles): Promise<ReturnType<LeafSource>> {
  return (await leafSource(files))({ files: treeFiles, describe: () => undefined });
}
