import { loadLeaves } from "../../app/leaf-catalog.js";
import { UserError } from "../../app/user-error.js";
import { writeTreeXsd } from "../../editor/tree-xsd.js";
import { listNodes, writeNodeReference } from "../../render/node-reference.js";
import { writePalette } from "../../render/palette.js";
import { formatDiagnostic } from "../../xml/diagnostic.js";

interface NodesOptions {
  readonly palette?: boolean;
  readonly xsd?: boolean;
  readonly markdown?: boolean;
  readonly leaves?: string[];
  readonly plugin?: string[];
}

const WRITERS = { palette: writePalette, xsd: writeTreeXsd, markdown: writeNodeReference };

/** Prints every node type as text, as Markdown, as a Groot2 palette or as an XSD. Returns 2 if a leaf cannot be loaded. */
export async function nodes(options: NodesOptions): Promise<number> {
  const [format, other] = (["palette", "xsd", "markdown"] as const).filter((each) => options[each]);
  if (other) throw new UserError(`choose one of --${format} and --${other}`);
  const { leaves, diagnostics } = await loadLeaves({ leaves: options.leaves ?? [], plugin: options.plugin ?? [] });
  for (const diagnostic of diagnostics) process.stderr.write(`${formatDiagnostic(diagnostic)}\n`);
  if (diagnostics.some(({ severity }) => severity === "error")) return 2;
  process.stdout.write((format ? WRITERS[format] : listNodes)(leaves));
  return 0;
}
