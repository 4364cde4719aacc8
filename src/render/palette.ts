import { builtinManifests } from "../engine/builtins.js";
import type { NodeKind, NodeModel } from "../engine/manifest.js";
import type { Port } from "../engine/ports.js";
import { escapeXml } from "./escape-xml.js";

/** The built-in nodes that BehaviorTree.CPP lacks. Groot2 has the others already. */
const NEW_TO_GROOT = [
  ...["Retry", "Debounce", "ForEach", "PipelineSequence", "NonblockingSequence", "PersistentSequence"],
  ...["RecoveryNode", "RoundRobin", "RateController", "SingleTrigger"],
];

const TAGS: Readonly<Record<NodeKind, string>> = {
  action: "Action",
  condition: "Condition",
  control: "Control",
  decorator: "Decorator",
  subtree: "SubTree",
};

/** A file for Groot2 to import: the given leaves, and the built-in nodes that it does not know. */
export function writePalette(leaves: readonly NodeModel[]): string {
  const builtIn = NEW_TO_GROOT.flatMap((id) => builtinManifests(4).get(id) ?? []);
  const models = new Map([...builtIn, ...leaves].map((model) => [model.id, model]));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<root BTCPP_format="4">',
    "  <TreeNodesModel>",
    ...[...models.values()].flatMap(modelLines).map((line) => `    ${line}`),
    "  </TreeNodesModel>",
    "</root>",
    "",
  ].join("\n");
}

/** What Groot2 is told of a node type. */
export interface PaletteEntry extends Pick<NodeModel, "id" | "kind"> {
  readonly ports: Readonly<Record<string, Pick<Port, "direction" | "typeName" | "defaultText" | "description">>>;
}

/** One entry of a `<TreeNodesModel>`. */
export function modelLines({ id, kind, ports }: PaletteEntry): string[] {
  const portLines = Object.entries(ports).map(([name, { direction, typeName, defaultText, description }]) => {
    const fallback = defaultText === undefined ? "" : ` default="${escapeXml(defaultText)}"`;
    const attributes = `name="${escapeXml(name)}" type="${escapeXml(typeName)}"${fallback}`;
    return `  <${direction}_port ${attributes}>${escapeXml(description)}</${direction}_port>`;
  });
  const start = `<${TAGS[kind]} ID="${escapeXml(id)}"`;
  return portLines.length === 0 ? [`${start}/>`] : [`${start}>`, ...portLines, `</${TAGS[kind]}>`];
}
