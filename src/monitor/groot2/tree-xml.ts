import { builtinManifests } from "../../engine/builtins.js";
import { escapeXml } from "../../render/escape-xml.js";
import { modelLines, type PaletteEntry } from "../../render/palette.js";
import type { NodeOutline } from "../../runtime/events.js";
import type { Instance } from "./instances.js";

const INDENT = "    ";

/** The running tree as BehaviorTree.CPP's publisher writes it: one `<BehaviorTree>` an instance, then the models. */
export function writeTreeXml(instances: readonly Instance[]): string {
  const fullPaths = new Map(instances.map(({ caller, fullPath }) => [caller, fullPath]));
  const lines = ['<root BTCPP_format="4">'];

  function write(node: NodeOutline, indent: string): void {
    const { uid, id, name, ports, children } = node;
    const fullPath = fullPaths.get(node);
    const tag = typeOf(node);
    const identity = fullPath === undefined ? { name } : { ID: id, _fullpath: fullPath };
    const start = `${indent}<${tag}${attributes({ ...identity, _uid: String(uid), ...ports })}`;
    if (fullPath !== undefined || children.length === 0) {
      lines.push(`${start}/>`);
      return;
    }
    lines.push(`${start}>`);
    for (const child of children) write(child, indent + INDENT);
    lines.push(`${indent}</${tag}>`);
  }

  for (const { treeId, fullPath, root } of instances) {
    lines.push(`${INDENT}<BehaviorTree${attributes({ ID: treeId, _fullpath: fullPath })}>`);
    write(root, INDENT + INDENT);
    lines.push(`${INDENT}</BehaviorTree>`);
  }
  const models = modelsOf(instances.flatMap(({ nodes }) => nodes))
    .flatMap(modelLines)
    .map((line) => INDENT + INDENT + line);
  return [...lines, `${INDENT}<TreeNodesModel>`, ...models, `${INDENT}</TreeNodesModel>`, "</root>", ""].join("\n");
}

function attributes(values: Readonly<Record<string, string | undefined>>): string {
  return Object.entries(values)
    .map(([name, text = ""]) => ` ${name}="${escapeXml(text).replaceAll("'", "&apos;")}"`)
    .join("");
}

/** It is the name of an element, which `<Action ID="...">` does not have to be. */
function typeOf({ id, kind }: NodeOutline): string {
  return kind === "subtree" ? "SubTree" : id.replace(/^(?![\p{L}_])|[^\p{L}\p{N}_.-]/gu, "_");
}

/** The built-in types, and the others in use. An outline tells only which of their ports are set. */
function modelsOf(nodes: readonly NodeOutline[]): PaletteEntry[] {
  const models = new Map<string, PaletteEntry>(builtinManifests(4));
  for (const node of nodes.filter(({ kind }) => kind !== "subtree")) {
    const id = typeOf(node);
    const used = Object.keys(node.ports)
      .filter((name) => !name.startsWith("_"))
      .map((name) => [name, { direction: "inout", typeName: "any", description: "" }]);
    models.set(id, { id, kind: node.kind, ports: { ...Object.fromEntries(used), ...models.get(id)?.ports } });
  }
  return [...models.values()];
}
