import { builtinManifests } from "../engine/builtins.js";
import { type HOOK_NAMES, STOP_ON_CANCEL } from "../engine/hooks.js";
import type { NodeKind, NodeModel } from "../engine/manifest.js";
import { choicesOf, literalProblem, type Port } from "../engine/ports.js";
import { escapeXml } from "../render/escape-xml.js";
import { portFacts } from "../render/node-reference.js";
import { KIND_OF_TAG } from "../xml/declared-models.js";

type Lines = readonly string[];

const SHARED_ATTRIBUTES: Record<(typeof HOOK_NAMES)[number] | typeof STOP_ON_CANCEL | "name" | "_description", string> =
  {
    name: "The node's label in logs, monitors and failures.",
    _description: "A note for readers.",
    _failureIf: "A script. If it is true when the node would start, the node fails.",
    _successIf: "A script. If it is true when the node would start, the node succeeds.",
    _skipIf: "A script. If it is true when the node would start, the node is skipped.",
    _while: "A script. If it is false the node is skipped, or halted if it runs.",
    _onSuccess: "A script that runs when the node succeeds.",
    _onFailure: "A script that runs when the node fails.",
    _post: "A script that runs when the node succeeds or fails.",
    _onHalted: "A script that runs when the node is halted.",
    [STOP_ON_CANCEL]: "With true, the run stops when someone else cancels or replaces a goal under this node.",
  };

/** The loader ignores every other attribute that starts with `_`. An XSD can only list them: these are written by tools. */
const TOOL_ATTRIBUTES = ["_collapsed", "_uid", "_fullpath"];

const ANY_ATTRIBUTE = xs("anyAttribute", { processContents: "skip" });

/** A key in braces, in either spelling of "the port's own name", or the blank that editors leave. */
const REFERENCE = String.raw`\s*(\{.+\}|=)?\s*`;
/** A word may be the name of an enum. */
const NUMBER = String.raw`\s*([+\-]?(\d+(\.\d*)?|\.\d+)([eE][+\-]?\d+)?|\i\c*)\s*`;

const TYPE_OF_BASE: Partial<Record<Port["base"], string>> = { integer: "number", number: "number", boolean: "flag" };

/** An XML Schema 1.0 of version 4 tree files that use these leaves and the built-in nodes. */
export function writeTreeXsd(leaves: readonly NodeModel[]): string {
  const models = [...new Map([...builtinManifests(4).values(), ...leaves].map((model) => [model.id, model])).values()];
  const explicitForms = [...KIND_OF_TAG].filter(([, kind]) => kind !== "subtree");
  const schema = xs(
    "schema",
    { "xmlns:xs": "http://www.w3.org/2001/XMLSchema" },
    rootElement(),
    // Local elements, so that a node cannot stand as the top of a file.
    xs("group", { name: "node" }, xs("choice", {}, ...models.map(nodeElement), ...explicitForms.map(explicitElement))),
    xs(
      "attributeGroup",
      { name: "shared" },
      ...Object.entries(SHARED_ATTRIBUTES).map(([name, text]) => attribute(name, text)),
      ...TOOL_ATTRIBUTES.map((name) => attribute(name, "Written by tools, and ignored.")),
    ),
    textType("reference", xs("pattern", { value: REFERENCE })),
    textType("numberLiteral", xs("pattern", { value: NUMBER })),
    textType("otherFlagLiteral", xs("pattern", { value: String.raw`\s*(true|True|TRUE|1|false|False|FALSE|0)\s*` })),
    xs("simpleType", { name: "number" }, xs("union", { memberTypes: "numberLiteral reference" })),
    xs(
      "simpleType",
      { name: "flag" },
      xs("union", { memberTypes: "otherFlagLiteral reference" }, oneOf(["true", "false"])),
    ),
  );
  return ['<?xml version="1.0" encoding="UTF-8"?>', ...schema, ""].join("\n");
}

/** Editors add attributes of their own to the file's frame, and the loader ignores those. */
function rootElement(): Lines {
  const tree = [children({ min: 1, max: 1 }), attribute("ID", "The name by which a SubTree calls it."), ANY_ATTRIBUTE];
  const include = [
    attribute("path", "The file, relative to this one.", { use: "required" }),
    attribute("ros_pkg", "Makes the path relative to this ROS package's share folder."),
    ANY_ATTRIBUTE,
  ];
  const anything = xs("sequence", {}, xs("any", { processContents: "skip", minOccurs: 0, maxOccurs: "unbounded" }));
  return element("root", "A file of behavior trees.", [
    xs(
      "choice",
      { minOccurs: 0, maxOccurs: "unbounded" },
      element("BehaviorTree", "A tree, with one top node.", tree),
      element("include", "Reads the trees of another file.", include),
      element("TreeNodesModel", "Node types and subtrees' ports, as Groot2 lists them.", [anything, ANY_ATTRIBUTE]),
    ),
    attribute(
      "BTCPP_format",
      "Write 4. Without it, the file may be read as version 3.",
      { use: "required" },
      oneOf(["4"]),
    ),
    attribute("main_tree_to_execute", "The ID of the tree to run."),
    ANY_ATTRIBUTE,
  ]);
}

function nodeElement({ id, kind, description, ports, childCount }: NodeModel): Lines {
  const call = kind === "subtree" ? [attribute("ID", "The tree to call.", { use: "required" })] : [];
  return element(id, description, [
    childrenOfKind(kind, childCount),
    ...call,
    ...Object.entries(ports).map(portAttribute),
    xs("attributeGroup", { ref: "shared" }),
    kind === "subtree" ? ANY_ATTRIBUTE : [],
  ]);
}

/** XML Schema 1.0 cannot choose an element's attributes by its `ID`. */
function explicitElement([tag, kind]: readonly [string, NodeKind]): Lines {
  return element(tag, `Any ${kind} node, by its ID. Its ports are not checked in this form.`, [
    childrenOfKind(kind),
    attribute("ID", "The node type.", { use: "required" }),
    xs("attributeGroup", { ref: "shared" }),
    ANY_ATTRIBUTE,
  ]);
}

function childrenOfKind(kind: NodeKind, count = { min: 1, max: Infinity }): Lines {
  if (kind === "control") return children(count);
  if (kind === "decorator") return children({ min: 1, max: 1 });
  // A leaf may have white space between its tags, which a type with no content at all would refuse.
  return xs("sequence", {}, xs("sequence", {}));
}

function children({ min, max }: { readonly min: number; readonly max: number }): Lines {
  return xs("group", { ref: "node", minOccurs: min, maxOccurs: max === Infinity ? "unbounded" : max });
}

function portAttribute([name, port]: readonly [string, Port]): Lines {
  const text = `${port.description} (${portFacts(port)})`.trim();
  const traits = { use: port.required ? "required" : undefined };
  const [type, choices] = [TYPE_OF_BASE[port.base], choicesOf(port)];
  const isRead = port.direction !== "output" && port.role === "value" && port.ignored === undefined;
  // A schema that coerces, or that has a fallback, may take any text.
  if (!isRead || !(type || choices) || literalProblem(port, "?") === undefined) return attribute(name, text, traits);
  if (!choices) return attribute(name, text, { ...traits, type });
  return attribute(name, text, traits, xs("simpleType", {}, xs("union", { memberTypes: "reference" }, oneOf(choices))));
}

function element(name: string, text: string, content: readonly Lines[]): Lines {
  return xs("element", { name }, documentation(text), xs("complexType", {}, ...content));
}

function attribute(name: string, text: string, traits: Parameters<typeof xs>[1] = {}, type: Lines = []): Lines {
  return xs("attribute", { name, ...traits }, documentation(text), type);
}

function oneOf(values: readonly string[]): Lines {
  return textType(undefined, ...values.map((value) => xs("enumeration", { value })));
}

function textType(name: string | undefined, ...facets: readonly Lines[]): Lines {
  return xs("simpleType", { name }, xs("restriction", { base: "xs:string" }, ...facets));
}

function documentation(text: string): Lines {
  return [`<xs:annotation><xs:documentation>${escapeXml(text)}</xs:documentation></xs:annotation>`];
}

/** One element of the schema itself. */
function xs(tag: string, attributes: Record<string, string | number | undefined>, ...content: readonly Lines[]): Lines {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const start = [`<xs:${tag}`, ...given.map(([name, value]) => `${name}="${escapeXml(String(value))}"`)].join(" ");
  const inner = content.flat().map((line) => `  ${line}`);
  return inner.length === 0 ? [`${start}/>`] : [`${start}>`, ...inner, `</xs:${tag}>`];
}
