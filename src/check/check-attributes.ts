import { HOOK_NAMES, STOP_ON_CANCEL } from "../engine/hooks.js";
import type { NodeModel } from "../engine/manifest.js";
import { isLeftBlank, literalProblem, type Port, portKey, takesEnums } from "../engine/ports.js";
import type { AttributeSpec, NodeSpec } from "../engine/tree-spec.js";
import { flagFromText } from "../engine/values.js";
import { quoted } from "../xml/diagnostic.js";
import { didYouMean, nearestName } from "../xml/did-you-mean.js";
import { attributeOf } from "../xml/parse-xml.js";
import type { Place } from "../xml/report.js";
import { checkScript } from "./check-script.js";
import { ADD_FORMAT_4, atName, atValue, type TreeCheck } from "./context.js";
import { portOf } from "./node-types.js";

export const HOOKS: ReadonlySet<string> = new Set(HOOK_NAMES);

const VERSION_4_PORTS: ReadonlyMap<string, string> = new Map([
  ["success_threshold", "success_count"],
  ["failure_threshold", "failure_count"],
]);

const mandatoryPortsOf = new WeakMap<NodeModel, readonly [string, Port][]>();

/** Checks a node's guards, post scripts and ports. Without a model, only the scripts can be checked. */
export function checkAttributes(node: NodeSpec, model: NodeModel | undefined, check: TreeCheck): void {
  const { format } = check.tree;
  const hasPorts = model !== undefined && model.kind !== "subtree";
  for (const attribute of node.attributes) {
    if (check.severity === "warning" && !check.report.wantsWarnings) return;
    const { name } = attribute;
    if (name === "name" || name === "_description") continue;
    if (format === 4 && name.startsWith("_")) {
      if (HOOKS.has(name)) checkScript(node, attribute, check);
      else if (name === STOP_ON_CANCEL) checkSwitch(node, attribute, check);
      else warnOfMisspeltHook(node, attribute, check);
    } else if (hasPorts) {
      const port = portOf(model, name);
      if (port === undefined) reportUnknownPort(node, attribute, model, check);
      else checkValue(node, attribute, port, check);
    }
  }
  if (hasPorts) checkMandatoryPorts(node, model, check);
}

/** Returns false if the switch is absent or plainly off. */
export function checkSwitch(
  call: NodeSpec,
  attribute: AttributeSpec | undefined,
  { report, severity }: TreeCheck,
): boolean {
  if (attribute === undefined) return false;
  const flag = flagFromText(attribute.value);
  if (flag !== undefined) return flag;
  const message = `${attribute.name} is ${quoted(attribute.value)}, which is not a flag`;
  report.add(severity, atValue(call, attribute), "bad-literal", message, 'write "true" or "false"');
  return true;
}

function warnOfMisspeltHook(node: NodeSpec, attribute: AttributeSpec, { report }: TreeCheck): void {
  const fix = report.wantsWarnings ? didYouMean(attribute.name, [...HOOK_NAMES, STOP_ON_CANCEL]) : undefined;
  if (fix === undefined) return;
  const message = `${quoted(attribute.name)} is not a guard or a post script, so it is ignored`;
  report.warn(atName(node, attribute), "misspelt-guard", message, fix);
}

function reportUnknownPort(node: NodeSpec, attribute: AttributeSpec, model: NodeModel, check: TreeCheck): void {
  const { types, report, tree } = check;
  const { name } = attribute;
  if (name === "ID") {
    // Version 3 ignores it.
    if (tree.format === 3) return;
    const fix = `to label the node, write name=${quoted(attribute.value)}`;
    report.add(check.severity, atName(node, attribute), "unknown-port", `<${node.id}> takes no ID`, fix);
    return;
  }
  const declared = types.declared(node.id);
  // The file's own model may be stale.
  const unsure = check.purpose === "inspect" && model === declared;
  const severity = unsure && !HOOKS.has(name) ? "warning" : check.severity;
  if (severity === "warning" && !report.wantsWarnings) return;
  const message = `${model === declared ? "the model of " : ""}${node.id} has no port ${quoted(name)}`;
  report.add(severity, atName(node, attribute), "unknown-port", message, unknownPortFix(name, model, check));
}

function unknownPortFix(name: string, model: NodeModel, { tree, types }: TreeCheck): string {
  if (tree.format === 3 && (name.startsWith("_") || portOf(types.runnable(model.id, 4), name))) {
    return `${name} belongs to version 4, and ${ADD_FORMAT_4}`;
  }
  const renamed = VERSION_4_PORTS.get(name);
  if (renamed !== undefined && portOf(model, renamed)) return `in version 4 it is called ${renamed}`;
  if (model !== types.declared(model.id) && portOf(types.declared(model.id), name)) {
    return `only the TreeNodesModel has it: give the port to your own ${model.id} leaf, or list it there under ignored`;
  }
  const ports = Object.keys(model.ports);
  const listed = ports.length === 0 ? "it has no ports: remove it" : `its ports are ${ports.slice(0, 20).join(", ")}`;
  return didYouMean(name, ["name", ...(tree.format === 4 ? HOOK_NAMES : []), ...ports.slice(0, 200)]) ?? listed;
}

function checkValue(node: NodeSpec, attribute: AttributeSpec, port: Port, check: TreeCheck): void {
  const { name, value } = attribute;
  const { tree, report } = check;
  if (port.ignored !== undefined) {
    if (port.ignored === true || value.trim() === "") return;
    report.warn(atName(node, attribute), "unused-port", `${node.id} does nothing with its port ${name}`, port.ignored);
    return;
  }
  if (isLeftBlank(port, value) || (takesEnums(port) && check.enums.includes(value))) return;
  const key = portKey(value, name, port, tree.format);
  if (key !== undefined) {
    checkReference(node, attribute, key, check);
    return;
  }
  if (port.role === "script") {
    checkScript(node, attribute, check);
    return;
  }
  if (port.direction === "output" && port.role === "value") {
    if (value === "") return;
    const message = `the output ${name} is not a reference, so nothing is written`;
    report.warn(atValue(node, attribute), "bad-reference", message, `write ${name}=${quoted(asReference(value))}`);
    return;
  }
  const problem = literalProblem(port, value);
  const meantAsReference = /^\s*(\$\{[^{}]+\}|\{[\w@]+\}|\$?\{[\w@]+|[\w@]+\})\s*$/.test(value);
  if (problem === undefined) {
    if (!meantAsReference) return;
    const message = `${quoted(value)} is plain text, not a reference`;
    report.warn(atValue(node, attribute), "bad-reference", message, `write ${name}=${quoted(asReference(value))}`);
    return;
  }
  // Version 3 converts a literal only when its node is ticked.
  const loads = port.lenient || (tree.format === 3 && check.types.isBuiltIn(node.id, 3));
  const fix = meantAsReference ? `write ${name}=${quoted(asReference(value))}` : literalFix(port, value);
  const message = `${name} of ${node.id}: ${problem}`;
  report.add(loads ? "warning" : check.severity, atValue(node, attribute), "bad-literal", message, fix);
}

/** Finds references with spaces in their braces, and those that only version 4 understands. */
export function checkReference(node: NodeSpec, attribute: AttributeSpec, key: string, check: TreeCheck): void {
  if (key !== key.trim()) {
    const fix = `write ${attribute.name}=${quoted(`{${key.trim()}}`)}`;
    check.report.warn(atValue(node, attribute), "bad-reference", `the spaces are part of the key ${quoted(key)}`, fix);
  }
  if (check.tree.format === 4 || (key !== "=" && !key.startsWith("@"))) return;
  reportVersion4Feature(atValue(node, attribute), quoted(attribute.value), check);
}

/** Version 3 would load the feature and ignore it. That is refused unless the file is known to be version 3. */
export function reportVersion4Feature(place: Place, feature: string, { tree, report, severity }: TreeCheck): void {
  const message = `${feature} has no such meaning before version 4`;
  report.add(tree.formatAssumed ? severity : "warning", place, "version-mismatch", message, ADD_FORMAT_4);
}

function asReference(text: string): string {
  return `{${text.replace(/[${}\s]/g, "")}}`;
}

function literalFix(port: Port, text: string): string {
  const isNumeric = port.base === "number" || port.base === "integer";
  if (isNumeric && /^-?\d+,\d+$/.test(text)) return "write a decimal point, and no comma between thousands";
  if (port.typeName.endsWith("[]") && text.includes(",")) return "separate the items with ;";
  const example = /^[a-z_]\w{0,40}$/i.test(text) ? `{${text}}` : "{key}";
  return `write a value of type ${port.typeName}, or ${example} to read it from the blackboard`;
}

function checkMandatoryPorts(node: NodeSpec, model: NodeModel, { report, severity }: TreeCheck): void {
  let mandatory = mandatoryPortsOf.get(model);
  if (mandatory === undefined) {
    mandatory = Object.entries(model.ports).filter(([, port]) => port.required);
    mandatoryPortsOf.set(model, mandatory);
  }
  for (const [name, port] of mandatory) {
    if (attributeOf(node, name) !== undefined) continue;
    const loads = port.required === "tick";
    // The unknown port is reported already, and mending it mends this.
    const strangers = node.attributes
      .map((each) => each.name)
      .filter((each) => !/^(_|name$)/.test(each) && !portOf(model, each));
    if (loads && nearestName(name, strangers) !== undefined) continue;
    const message = `${node.id} needs the port ${name}${loads ? ", and cannot be ticked without it" : ""}`;
    const fix = `add ${name}="..."${port.description === "" ? "" : ` (${port.description})`}`;
    report.add(loads ? "warning" : severity, node, "missing-port", message, fix);
  }
}
