import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { DeclaredModel } from "../xml/declared-models.js";
import { readPalette } from "../xml/read-document.js";
import { readText, treeFiles } from "./files.js";

/** The trees that Groot2 projects declare, with their ports: those beside a tree file, or one folder above it. */
export function projectTrees(file: string): DeclaredModel[] {
  return [dirname(file), join(dirname(file), "..")].flatMap(modelsIn).filter(({ kind }) => kind === "subtree");
}

function modelsIn(folder: string): DeclaredModel[] {
  try {
    return readdirSync(folder)
      .filter((name) => name.endsWith(".btproj"))
      .map((name) => join(folder, name))
      .flatMap((file) => readPalette(readText(file), { file, files: treeFiles }).models);
  } catch {
    // Nobody asked for these files, so one that cannot be read is no mistake of the tree's.
    return [];
  }
}
