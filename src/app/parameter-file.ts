import { YamlFile } from "../nodes/declared/yaml-file.js";
import { formatDiagnostic } from "../xml/diagnostic.js";
import { readText } from "./files.js";
import { UserError } from "./user-error.js";

/** The parameters of every node in a ROS parameter file, by their dotted names. Throws a `UserError`. */
export function readParameterFile(file: string): Map<string, unknown> {
  const { data, diagnostics } = new YamlFile({ file, text: readText(file) });
  if (data === undefined) throw new UserError(diagnostics.map(formatDiagnostic).join("\n\n"));
  const found = flatten(data, []);
  if (found.length > 0) return new Map(found);
  throw new UserError(`${file} holds no parameters. Write them under a node's name and "ros__parameters:"`);
}

function flatten(value: unknown, path: readonly string[]): [string, unknown][] {
  if (typeof value === "object" && value !== null && !Array.isArray(value)) {
    return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...path, key]));
  }
  const start = path.indexOf("ros__parameters") + 1;
  return start > 0 && start < path.length ? [[path.slice(start).join("."), value]] : [];
}
