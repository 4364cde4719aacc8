import { builtinManifests } from "../engine/builtins.js";
import type { NodeKind, NodeModel } from "../engine/manifest.js";
import type { Port } from "../engine/ports.js";
import { printable } from "../xml/diagnostic.js";

interface Entry {
  readonly model: NodeModel;
  /** Set when the node, or this form of it, exists in one version only. */
  readonly only?: "version 3" | "version 4" | undefined;
}

interface Section {
  readonly title: string;
  readonly entries: readonly Entry[];
}

const BUILT_IN_SECTIONS: readonly [title: string, kinds: readonly NodeKind[]][] = [
  ["Control nodes", ["control"]],
  ["Decorators and subtrees", ["decorator", "subtree"]],
  ["Built-in leaves", ["action", "condition"]],
];

const DIRECTIONS = { input: "in", output: "out", inout: "in, out" } as const;

/** Every node type with its ports, for a terminal. */
export function listNodes(leaves: readonly NodeModel[]): string {
  const lines = sections(leaves).flatMap(({ title, entries }) => [title, "", ...entries.flatMap(textEntry)]);
  return lines.map(printable).join("\n");
}

/** The same list as the Markdown page `docs/nodes.md`. */
export function writeNodeReference(leaves: readonly NodeModel[]): string {
  const all = sections(leaves);
  return [
    "# Node reference",
    "",
    "Generated from the node manifests by `bt-bridge nodes --markdown > docs/nodes.md`.",
    "",
    "Every node takes `name`. In version 4 every node also takes the guards `_failureIf`, `_successIf`, `_skipIf` and",
    "`_while`, and the post scripts `_onSuccess`, `_onFailure`, `_post` and `_onHalted`.",
    "",
    ...all.map(({ title, entries }) => `- **${title}:** ${entries.map(markdownLink).join(", ")}`),
    "",
    ...all.flatMap(({ title, entries }) => [`## ${title}`, "", ...entries.flatMap(markdownEntry)]),
  ].join("\n");
}

function sections(leaves: readonly NodeModel[]): Section[] {
  const replaced = new Set(leaves.map(({ id }) => id));
  const builtIn = (format: 3 | 4): NodeModel[] =>
    [...builtinManifests(format).values()].filter(({ id }) => !replaced.has(id));
  const portNames = (model: NodeModel | undefined): string | undefined => model && Object.keys(model.ports).join();
  const differs = ({ id }: NodeModel): boolean =>
    portNames(builtinManifests(3).get(id)) !== portNames(builtinManifests(4).get(id));
  const current = builtIn(4).map((model): Entry => ({ model, only: differs(model) ? "version 4" : undefined }));
  const old = builtIn(3)
    .filter(differs)
    .map((model): Entry => ({ model, only: "version 3" }));
  return [
    { title: "ROS leaves", entries: leaves.map((model) => ({ model })) },
    ...BUILT_IN_SECTIONS.map(([title, kinds]) => ({
      title,
      entries: current.filter(({ model }) => kinds.includes(model.kind)),
    })),
    { title: "Version 3 nodes", entries: old },
  ].map(({ title, entries }) => ({ title, entries: entries.toSorted((a, b) => (a.model.id < b.model.id ? -1 : 1)) }));
}

function traits({ model: { kind, childCount }, only }: Entry): string {
  const { min, max } = childCount ?? {};
  const children = min && `${min}${min === max ? "" : ` or ${max === Infinity ? "more" : max}`} children`;
  return [kind, children, only].filter(Boolean).join(", ");
}

function whenAbsent({ defaultText, required }: Port, mark: string): string {
  if (defaultText === undefined) return required ? "required" : "";
  return `${mark}${defaultText === "" ? '""' : defaultText}${mark}`;
}

/** A port's direction, type and default, as in `input double, default 0.5`. */
export function portFacts(port: Port): string {
  const absent = `${port.defaultText === undefined ? "" : "default "}${whenAbsent(port, "")}`;
  return [`${port.direction} ${port.typeName}`, absent].filter(Boolean).join(", ");
}

function textEntry(entry: Entry): string[] {
  const { id, description, ports } = entry.model;
  const portLines = Object.entries(ports).map(
    ([name, port]) => `    - ${name} (${portFacts(port)})${port.description === "" ? "" : `: ${port.description}`}`,
  );
  return [`  ${id} (${traits(entry)})`, ...(description === "" ? [] : [`    ${description}`]), ...portLines, ""];
}

function heading({ model, only }: Entry): string {
  return only === "version 3" ? `${model.id} in version 3` : model.id;
}

function markdownLink(entry: Entry): string {
  return `[${entry.model.id}](#${heading(entry).toLowerCase().replaceAll(" ", "-")})`;
}

function markdownEntry(entry: Entry): string[] {
  const rows = Object.entries(entry.model.ports).map(([name, port]) => {
    const cells = [`\`${name}\``, DIRECTIONS[port.direction], markdownText(port.typeName), whenAbsent(port, "`")];
    return `| ${[...cells, markdownText(port.description)].join(" | ")} |`;
  });
  const table = ["| Port | Direction | Type | Default | Meaning |", "| --- | --- | --- | --- | --- |", ...rows, ""];
  const summary = `${markdownText(entry.model.description)} *(${traits(entry)})*`.trim();
  return [`### ${heading(entry)}`, "", summary, "", ...(rows.length === 0 ? [] : table)];
}

function markdownText(text: string): string {
  return printable(text).replace(/[|<*\\]/g, "\\$&");
}
