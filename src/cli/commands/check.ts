import { readText, treeFiles } from "../../app/files.js";
import { projectTrees } from "../../app/groot-project.js";
import { loadLeaves } from "../../app/leaf-catalog.js";
import { namedValues } from "../../app/node-parameters.js";
import { readParameterFile } from "../../app/parameter-file.js";
import { UserError } from "../../app/user-error.js";
import { inspectSpec } from "../../check/load-spec.js";
import { readBlackboardFiles } from "../../runtime/blackboard-files.js";
import { names } from "../../runtime/parameters.js";
import { SUPPLIED_KEYS } from "../../runtime/tree-loader.js";
import { type Diagnostic, formatDiagnostic } from "../../xml/diagnostic.js";
import { readPalette } from "../../xml/read-document.js";

interface CheckOptions {
  readonly json?: boolean;
  readonly models?: string[];
  readonly leaves?: string[];
  readonly plugin?: string[];
  readonly paramsFile?: string[];
}

/** Prints every mistake in the files. Returns 1 if one is an error, and 2 if a file cannot be read. */
export async function check(files: string[], options: CheckOptions): Promise<number> {
  const catalog = await loadLeaves({ leaves: options.leaves ?? [], plugin: options.plugin ?? [] });
  const palettes = (options.models ?? []).map((file) => readPalette(readText(file), { file, files: treeFiles }));
  const palette = palettes.flatMap(({ models }) => models);
  const given = new Map(options.paramsFile?.flatMap((file) => [...readParameterFile(file)]));
  const { blackboard, enums } = namedValues(given);
  const fromFiles = readBlackboardFiles(names.safeParse(given.get("blackboard_files")).data ?? [], treeFiles);
  const knownKeys = [...SUPPLIED_KEYS, ...[...fromFiles, ...blackboard].map(([key]) => key)];
  const load = { models: catalog.leaves, files: treeFiles, knownKeys, enums: Object.keys(enums) };

  function checkFile(file: string): readonly Diagnostic[] {
    try {
      return inspectSpec(readText(file), { ...load, file }, [...palette, ...projectTrees(file)]).diagnostics;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return [{ file, line: 1, column: 1, severity: "error", code: "unreadable", message: error.message }];
    }
  }

  const found = [catalog, ...palettes].flatMap(({ diagnostics }) => diagnostics).concat(files.flatMap(checkFile));
  // A file that is both named and included has its mistakes found twice.
  const diagnostics = [...new Map(found.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
  process.stdout.write(`${options.json ? JSON.stringify(diagnostics.map(toJson)) : toText(diagnostics, files)}\n`);
  if (diagnostics.some(({ code }) => code === "unreadable")) return 2;
  return diagnostics.some(({ severity }) => severity === "error") ? 1 : 0;
}

function toJson({ file, line, column, severity, code, message, fix }: Diagnostic): Diagnostic {
  return { file, line, column, severity, code, message: fix === undefined ? message : `${message}. Fix: ${fix}` };
}

function toText(diagnostics: readonly Diagnostic[], files: readonly string[]): string {
  const counted = (count: number, noun: string): string => `${count || "no"} ${noun}${count === 1 ? "" : "s"}`;
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  const counts = `${counted(errors, "error")}, ${counted(diagnostics.length - errors, "warning")}`;
  return [...diagnostics.map(formatDiagnostic), `Checked ${counted(files.length, "file")}: ${counts}.`].join("\n\n");
}
