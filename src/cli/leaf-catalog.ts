import { resolve } from "node:path";
import { declareLeaves } from "../leaves/declared/declare-leaves.js";
import { YamlFile } from "../leaves/declared/yaml-file.js";
import { EnterSafeMode } from "../leaves/enter-safe-mode.js";
import { navigationLeaves } from "../navigation/leaves.js";
import { nav2Leaves } from "../navigation/nav2/leaves.js";
import { posePort } from "../navigation/pose-port.js";
import type { Transport } from "../ros/transport.js";
import type { LeafSource } from "../runtime/tree-loader.js";
import { readText, shippedFile, treeFiles } from "./files.js";
import { type LeafSet, mergeLeafSets, unreadable } from "./leaf-set.js";

/** The user's leaf files and plugin modules. */
export interface LeafFiles {
  readonly leaves: readonly string[];
  readonly plugin: readonly string[];
}

type Describe = Transport["describe"];

export const SHIPPED_LEAF_FILES = ["localise", "sensors", "recover", "patrol"].map((name) =>
  shippedFile(`leaves/${name}.yaml`),
);

const noTypes: Describe = () => undefined;

/** The shipped leaves and the user's, for a runtime. Plugins are imported once; leaf files are read at each load. */
export async function leafSource(given: LeafFiles): Promise<LeafSource> {
  const usersLeaves = await readUsersLeaves(given);
  return (world) => {
    const { leaves, diagnostics } = withShipped(usersLeaves(world), world.describe);
    // A runtime with no types is a simulation or a test, where nothing is to be done about it.
    return { leaves, diagnostics: diagnostics.filter(({ code }) => code !== "unverified-type") };
  };
}

/** The shipped leaves and the user's, for a command that runs nothing. The user's are checked against a sourced ROS. */
export async function loadLeaves(given: LeafFiles): Promise<ReturnType<LeafSource>> {
  const usersLeaves = await readUsersLeaves(given);
  const { installedTypes } = await import("../adapters/rcl/installed-types.js");
  // The shipped leaves stay untyped here, so that the node reference is the same on every machine.
  return withShipped(usersLeaves({ files: treeFiles, describe: (await installedTypes()) ?? noTypes }), noTypes);
}

async function readUsersLeaves(given: LeafFiles): Promise<LeafSource> {
  const plugins: LeafSet[] = [];
  for (const file of distinct(given.plugin)) plugins.push(await (await import("./load-plugin.js")).loadPlugin(file));
  return ({ files, describe }) =>
    mergeLeafSets([...plugins, ...distinct(given.leaves).map((file) => readLeafFile(file, files.read, describe))]);
}

/** A shipped leaf's type may be absent. That shows when a tree uses the leaf, and opens its endpoint. */
function withShipped(users: ReturnType<LeafSource>, describe: Describe): ReturnType<LeafSource> {
  const declared = SHIPPED_LEAF_FILES.flatMap((file) => readLeafFile(file, readText, describe).leaves);
  const all = [...navigationLeaves, ...nav2Leaves, ...declared, EnterSafeMode, ...users.leaves];
  return { leaves: [...new Map(all.map((leaf) => [leaf.id, leaf])).values()], diagnostics: users.diagnostics };
}

function readLeafFile(name: string, read: (path: string) => string, describe: Describe): LeafSet {
  let text: string;
  try {
    text = read(name);
  } catch (error) {
    return unreadable(name, error);
  }
  const file = new YamlFile({ file: name, text });
  const leaves = declareLeaves(file, { describe, poses: posePort });
  return {
    leaves,
    diagnostics: file.diagnostics,
    locate: (id, finding) => file.locate({ path: [id], isKey: true }, finding),
  };
}

function distinct(files: readonly string[]): string[] {
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}
