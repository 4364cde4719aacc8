import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { messageOf, traceOf } from "../engine/thrown.js";
import type { Source } from "../engine/tree-spec.js";
import type { LeafDefinition } from "../nodes/define-leaf.js";
import { reservedId } from "../nodes/leaf-names.js";
import { type Diagnostic, diagnosticAt, type Finding, quoted } from "../xml/diagnostic.js";
import { readText } from "./files.js";
import { type LeafSet, unreadable } from "./leaf-set.js";

const HOW_TO_EXPORT = 'export a leaf, or a list of leaves, made by a define...Leaf function of "bt-bridge"';

let isLibraryResolvable = false;

/** Imports a user's module, and gives the leaves that it exports, by name or by default, singly or in lists. */
export async function loadPlugin(file: string): Promise<LeafSet> {
  let source: Source;
  try {
    source = { file, text: readText(file) };
  } catch (error) {
    return unreadable(file, error);
  }
  const url = pathToFileURL(realpathSync(file)).href;
  const locate = (id: string, finding: Finding): Diagnostic =>
    diagnosticAt(source, Math.max(0, source.text.indexOf(id)), finding);
  let exported: Record<string, unknown>;
  try {
    resolveLibrary();
    exported = await import(url);
  } catch (error) {
    return { leaves: [], diagnostics: [explain(error, source, url)], locate };
  }

  const leaves = new Set<LeafDefinition>();
  const diagnostics: Diagnostic[] = [];
  const refuse = (name: string, code: string, message: string, fix: string): void =>
    void diagnostics.push(locate(name, { severity: "error", code, message, fix }));
  for (const [name, value] of Object.entries(exported)) {
    const items = [value].flat();
    for (const leaf of items.filter(isLeaf)) leaves.add(leaf);
    // Any other named export is the plugin's own business.
    const isMeantAsLeaves = name === "default" || items.some((item) => isLeaf(item) || looksLikeSpec(item));
    if (isMeantAsLeaves && !items.every(isLeaf)) {
      refuse(name, "bad-plugin", `the export ${quoted(name)} is not a leaf or a list of leaves`, HOW_TO_EXPORT);
    }
  }
  if (leaves.size === 0 && diagnostics.length === 0) refuse("", "bad-plugin", "it exports no leaf", HOW_TO_EXPORT);
  for (const leaf of leaves) {
    const problem = reservedId(leaf.id);
    if (problem === undefined) continue;
    refuse(leaf.id, "bad-id", `a leaf cannot be named ${quoted(leaf.id)}: ${problem}`, "rename it");
    leaves.delete(leaf);
  }
  return { leaves: [...leaves], diagnostics, locate };
}

/** Makes "bt-bridge" mean this very program: a plugin that colcon installed has no node_modules above it. */
function resolveLibrary(): void {
  if (isLibraryResolvable) return;
  isLibraryResolvable = true;
  const library = JSON.stringify(new URL("../index.js", import.meta.url).href);
  const hook = `export const resolve = (name, context, next) => next(name === "bt-bridge" ? ${library} : name, context);`;
  register(`data:text/javascript,${encodeURIComponent(hook)}`);
}

function isLeaf(value: unknown): value is LeafDefinition {
  const { id, ports, create } = Object(value);
  return typeof id === "string" && typeof ports === "object" && typeof create === "function";
}

function looksLikeSpec(value: unknown): boolean {
  return typeof Object(value).id === "string" && ["create", "server", "topic"].some((key) => key in Object(value));
}

function explain(error: unknown, source: Source, url: string): Diagnostic {
  const message = messageOf(error);
  const { code } = Object(error) as Partial<NodeJS.ErrnoException>;
  const frame = /^:(\d+)(?::(\d+))?/.exec(traceOf(error).split(url)[1] ?? "");
  const [line = 1, column = 1] = frame ? [Number(frame[1]), Number(frame[2] ?? 1)] : findSyntaxError(source.text);
  const lineStart = source.text.split("\n", line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  const finding = { severity: "error", code: "bad-plugin", message: message.split("\n")[0] ?? "" } as const;
  return diagnosticAt(source, lineStart + column - 1, { ...finding, fix: fixFor(message, code) });
}

/** A failed `import()` does not say where the syntax is wrong, and Node's own check does. */
function findSyntaxError(text: string): number[] {
  const { stderr } = spawnSync(process.execPath, ["--input-type=module", "--check"], { input: text, encoding: "utf8" });
  const [, line, indent = ""] = /^\[stdin\]:(\d+)\n.*\r?\n([ \t]*)/m.exec(stderr) ?? [];
  return line === undefined ? [] : [Number(line), indent.length + 1];
}

function fixFor(message: string, code: string | undefined): string | undefined {
  if (code === "ERR_MODULE_NOT_FOUND") {
    return 'install that package beside the plugin, or correct the path. "bt-bridge" needs no install, and exports z';
  }
  const isOtherFormat = code === "MODULE_NOT_FOUND" || code === "ERR_UNKNOWN_FILE_EXTENSION";
  if (!isOtherFormat && !/outside a module|in ES module scope/.test(message)) return undefined;
  return "write the plugin as JavaScript with import and export, in a file whose name ends in .mjs";
}
