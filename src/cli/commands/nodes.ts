import { loadLeaves } from "../../app/leaf-catalog.js";
import { UserError } from "../../app/user-error.js";
import { listNodes, writeNodeReference } from "../../render/node-reference.js";
import { writePalette } from "../../render/palette.js";
import { formatDiagnostic } from "../../xml/diagnostic.js";

interface NodesOptions {
  readonly palette?: boolean;
  readonly markdown?: boolean;
  readonly leaves?: string[];
  readonly plugin?: string[];
}

/** Prints every node type as text, as Markdown or as a Groot2 palette. Returns 2 if a leaf cannot be loaded. */
export async function nodes(options: NodesOptions): Promise<number> {
  if (options.palette && options.markdown) throw new UserError("choose one of --palette and --markdown");
  const { leaves, diagnostics } = await loadLeaves({ leaves: options.leaves ?? [], plugin: options.plugin ?? [] });
  for (const diagnostic of diagnostics) process.stderr.write(`${formatDiagnostic(diagnostic)}\n`);
  if (diagnostics.some(({ severity }) => severity === "error")) return 2;
  if (options.palette) process.stdout.write(writePalette(leaves));
  else process.stdout.write(options.markdown ? writeNodeReference(leaves) : listNodes(leaves));
  return 0;
}
