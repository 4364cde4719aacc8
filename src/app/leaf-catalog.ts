import { resolve } from "node:path";
import { nav2Leaves } from "../nav2/nodes/leaves.js";
import { installedRoundRobin } from "../nav2/round-robin.js";
import { EnterSafeMode } from "../navigation/enter-safe-mode.js";
import { navigationLeaves } from "../navigation/leaves.js";
import type { LeafDefinition } from "../nodes/define-leaf.js";
import type { Transport } from "../ros/transport.js";
import type { LeafSource } from "../runtime/tree-loader.js";
import { readText, shippedFile, treeFiles } from "./files.js";
import { type LeafFileReader, leafFileReader } from "./leaf-file-reader.js";
import { type LeafSet, mergeLeafSets } from "./leaf-set.js";

/** The user's leaf files and plugin modules. */
interface LeafFiles {
  readonly leaves: readonly string[];
  readonly plugin: readonly string[];
  /** What a program has defined itself. */
  readonly defined?: readonly LeafDefinition[];
}

export const SHIPPED_LEAF_FILES = ["localise", "sensors", "recover", "patrol", "deliver", "create3"].map((name) =>
  shippedFile(`leaves/${name}.yaml`),
);

const noTypes: Transport["describe"] = () => undefined;

/** The shipped leaves and the user's, for a runtime. Plugins are imported once; leaf files are read at each load. */
export async function leafSource(given: LeafFiles): Promise<LeafSource> {
  const readLeafFile = leafFileReader();
  const usersLeaves = await readUsersLeaves(given, readLeafFile);
  return (world) => {
    const { leaves, diagnostics } = withShipped(usersLeaves(world), (file) =>
      readLeafFile(file, readText, world.describe),
    );
    return {
      leaves: [installedRoundRobin(world.describe), ...leaves],
      // A runtime with no types is a simulation or a test, where nothing is to be done about it.
      diagnostics: diagnostics.filter(({ code }) => code !== "unverified-type"),
    };
  };
}

/** The shipped leaves and the user's, for a command that runs nothing. The user's are checked against a sourced ROS. */
export async function loadLeaves(given: LeafFiles): Promise<ReturnType<LeafSource>> {
  const readLeafFile = leafFileReader();
  const usersLeaves = await readUsersLeaves(given, readLeafFile);
  const { installedTypes } = await import("../adapters/rcl/installed-types.js");
  const users = usersLeaves({ files: treeFiles, describe: (await installedTypes()) ?? noTypes });
  // The shipped leaves stay untyped here, so that the node reference is the same on every machine.
  return withShipped(users, (file) => readLeafFile(file, readText, noTypes));
}

async function readUsersLeaves(given: LeafFiles, readLeafFile: LeafFileReader): Promise<LeafSource> {
  const plugins: LeafSet[] = [
    {
      leaves: given.defined ?? [],
      diagnostics: [],
      locate: (_, finding) => ({ file: "<leaves>", line: 1, column: 1, ...finding }),
    },
  ];
  for (const file of distinct(given.plugin)) plugins.push(await (await import("./load-plugin.js")).loadPlugin(file));
  return ({ files, describe }) =>
    mergeLeafSets([...plugins, ...distinct(given.leaves).map((file) => readLeafFile(file, files.read, describe))]);
}

/** A shipped leaf's type may be absent. That shows when a tree uses the leaf, and opens its endpoint. */
function withShipped(users: ReturnType<LeafSource>, read: (file: string) => LeafSet): ReturnType<LeafSource> {
  const declared = SHIPPED_LEAF_FILES.flatMap((file) => read(file).leaves);
  const all = [...navigationLeaves, ...nav2Leaves, ...declared, EnterSafeMode, ...users.leaves];
  return { leaves: [...new Map(all.map((leaf) => [leaf.id, leaf])).values()], diagnostics: users.diagnostics };
}

function distinct(files: readonly string[]): string[] {
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}
