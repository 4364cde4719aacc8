import { z } from "zod";
import { YamlFile } from "../nodes/declared/yaml-file.js";
import { formatDiagnostic } from "../xml/diagnostic.js";
import type { TreeFiles } from "../xml/tree-files.js";
import { LoadError } from "./load-error.js";

const values = z.record(z.string(), z.unknown(), "write each key, a colon and its value, as in home: 0;0");

/** The keys and values in YAML or JSON files, in order, so that a later file wins. Throws a `LoadError`. */
export function readBlackboardFiles(names: readonly string[], files: TreeFiles): [string, unknown][] {
  return names.flatMap((name) => {
    const file = new YamlFile({ file: name, text: read(name, files) });
    // A file with only comments in it holds no keys.
    const entries = Object.entries((file.data === undefined ? {} : file.check(values, file.data ?? {}, [])) ?? {});
    for (const [key, value] of entries) {
      if (!Object.hasOwn(Object(value), "ros__parameters")) continue;
      const fix = "write the keys at the top of the file, or pass it with --params-file";
      file.error({ path: [key], isKey: true }, "bad-value", "this is a ROS parameter file", fix);
    }
    if (file.diagnostics.length > 0) throw new LoadError(file.diagnostics.map(formatDiagnostic).join("\n"));
    return entries;
  });
}

function read(name: string, files: TreeFiles): string {
  try {
    return files.read(name);
  } catch (error) {
    throw new LoadError(`blackboard_files: ${(error as Error).message}`, { cause: error });
  }
}
