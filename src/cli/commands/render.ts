import { readText, treeFiles, writeText } from "../../app/files.js";
import { loadLeaves } from "../../app/leaf-catalog.js";
import { UserError } from "../../app/user-error.js";
import { inspectSpec } from "../../check/load-spec.js";
import type { BehaviorSpec, NodeSpec, TreeSpec } from "../../engine/tree-spec.js";
import { drawSvg } from "../../render/draw-svg.js";
import { drawText } from "../../render/draw-text.js";
import { expandSpec } from "../../render/expand-spec.js";
import { formatDiagnostic, printable, quoted } from "../../xml/diagnostic.js";

interface RenderOptions {
  readonly output?: string;
  /** The ID of the tree to draw, in place of the main one. */
  readonly tree?: string;
  readonly leaves?: string[];
  readonly plugin?: string[];
}

/** Errors that leave the shape of a tree clear, so that a tree of someone else's nodes can be drawn. */
const DRAWABLE = new Set(["unknown-node", "unknown-port", "missing-port", "bad-literal", "script-syntax"]);

/** Draws a tree as text on stdout, or as SVG in a file. Returns 2 if it cannot be loaded. */
export async function render(file: string, options: RenderOptions): Promise<number> {
  const { output } = options;
  if (output !== undefined && !/\.svg$/i.test(output)) {
    throw new UserError(`cannot write ${output}: the drawing is SVG, so its name must end in .svg`);
  }
  const catalog = await loadLeaves({ leaves: options.leaves ?? [], plugin: options.plugin ?? [] });
  const load = { file, files: treeFiles, models: catalog.leaves, mainTree: options.tree, warnings: false };
  const { spec, types, diagnostics } = inspectSpec(readText(file), load);
  const errors = [...catalog.diagnostics, ...diagnostics.filter(({ code }) => !DRAWABLE.has(code))].filter(
    ({ severity }) => severity === "error",
  );
  for (const error of errors) process.stderr.write(`${formatDiagnostic(error)}\n`);
  if (spec === undefined || errors.length > 0) return 2;

  const root = expandSpec(spec, treeToDraw(spec, file), (id, format) => types.find(id, format)?.kind);
  if (output === undefined) {
    process.stdout.write(`${drawText(root)}\n`);
    return 0;
  }
  writeText(output, drawSvg(root));
  return 0;
}

/** The main tree, or else the first that no other calls. */
function treeToDraw({ trees, mainTree }: TreeSpec, file: string): BehaviorSpec {
  const callsOf = (node: NodeSpec): string[] =>
    node.calls === undefined ? node.children.flatMap(callsOf) : [node.calls];
  const called = new Set([...trees.values()].flatMap(({ root }) => callsOf(root)));
  const [first, ...others] = [...trees.values()].filter(({ id }) => (mainTree ? id === mainTree : !called.has(id)));
  if (first === undefined) throw new UserError(`${file} holds no tree to draw`);
  if (others.length > 0) {
    const note = `Drawing ${quoted(first.id)}. Choose another with --tree: ${others.map(({ id }) => quoted(id)).join(", ")}`;
    process.stderr.write(`${printable(note)}\n`);
  }
  return first;
}
