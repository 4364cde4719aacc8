import { referencedKey } from "../engine/ports.js";
import type { AttributeSpec, NodeSpec } from "../engine/tree-spec.js";
import { flagFromText } from "../engine/values.js";
import { quoted } from "../xml/diagnostic.js";
import { nearestName } from "../xml/did-you-mean.js";
import { attributeOf } from "../xml/parse-xml.js";
import { checkReference, checkSwitch, HOOKS, reportVersion4Feature } from "./check-attributes.js";
import { atName, atValue, type TreeCheck } from "./context.js";

/** Checks the attributes of a SubTree element. `names` gathers the names of the calls in one tree. */
export function checkSubtreeCall(call: NodeSpec, names: Set<string>, check: TreeCheck): void {
  const { report, severity } = check;
  if (call.calls === undefined) {
    report.error(call, "missing-id", `<${call.id}> does not say which tree to call`, 'add ID="..."');
    return;
  }
  if (check.tree.format === 3) {
    for (const attribute of call.attributes) checkVersion3Attribute(call, attribute, check);
    return;
  }
  const name = attributeOf(call, "name");
  if (name !== undefined) {
    const message = `another SubTree in this tree is named ${quoted(name.value)}`;
    if (names.has(name.value)) report.add(severity, atValue(call, name), "duplicate-name", message, "rename one");
    names.add(name.value);
  }
  if (!checkSwitch(call, attributeOf(call, "_autoremap"), check)) checkMandatoryPorts(call, call.calls, check);
  for (const attribute of call.attributes) {
    if (!report.wantsWarnings) return;
    warnOfVersion3Habit(call, attribute, check);
  }
}

function checkMandatoryPorts(call: NodeSpec, calls: string, { document, report, severity }: TreeCheck): void {
  const ports = document.trees.get(calls)?.ports ?? [];
  // Trees that nothing reaches are not held to the limits, so this search could be long in them.
  if (ports.length === 0 || severity === "warning") return;
  const given = new Set(call.attributes.map(({ name }) => name));
  for (const { name, defaultText } of ports) {
    if (given.has(name) || defaultText !== undefined) continue;
    const message = `the model of the tree ${quoted(calls)} has a port ${quoted(name)} with no default`;
    report.error(call, "missing-port", message, `add ${name}="{${name}}", or _autoremap="true"`);
  }
}

function warnOfVersion3Habit(call: NodeSpec, attribute: AttributeSpec, { report }: TreeCheck): void {
  const { name, value } = attribute;
  if (name === "__shared_blackboard" || name === "__autoremap") {
    if (flagFromText(value) === false) return;
    const message = `${name} belongs to version 3, and is ignored here`;
    report.warn(atName(call, attribute), "version-mismatch", message, 'write _autoremap="true"');
  } else if (name !== "_autoremap" && nearestName(name, ["_autoremap"]) !== undefined) {
    const message = `${quoted(name)} does not turn remapping on`;
    report.warn(atName(call, attribute), "misspelt-guard", message, 'did you mean "_autoremap"?');
  } else if (/^\$\{.+\}$/.test(value)) {
    const message = `${quoted(value)} is plain text, not a reference`;
    report.warn(atValue(call, attribute), "bad-reference", message, `write ${name}=${quoted(value.slice(1))}`);
  }
}

function checkVersion3Attribute(call: NodeSpec, attribute: AttributeSpec, check: TreeCheck): void {
  const { name, value } = attribute;
  const { report, tree } = check;
  if (name === "_autoremap" || HOOKS.has(name)) reportVersion4Feature(atName(call, attribute), name, check);
  else if (name === (call.id === "SubTree" ? "__shared_blackboard" : "__autoremap"))
    checkSwitch(call, attribute, check);
  if (name === "name" || name.startsWith("_")) return;
  const key = referencedKey(value, name, 3);
  if (key !== undefined) checkReference(call, attribute, key, check);
  if (call.id !== "SubTree") return;
  if (key !== undefined) {
    const message = `version 3 takes a key without braces here, so ${quoted(value)} will not be found`;
    const fix = `write ${name}=${quoted(key)}, or add BTCPP_format="4" to <root>`;
    report.warn(atValue(call, attribute), "version-mismatch", message, fix);
  } else if (tree.formatAssumed) {
    const message = `${quoted(value)} is read as a key, as in version 3; in version 4 it would be plain text`;
    report.warn(atValue(call, attribute), "version-mismatch", message, "say which with BTCPP_format on <root>");
  }
}
