import { withContainers } from "../engine/fields.js";
import { referencedKey } from "../engine/ports.js";
import { quoted } from "../xml/diagnostic.js";
import { didYouMean, nearestName } from "../xml/did-you-mean.js";
import { attributeOf } from "../xml/parse-xml.js";
import type { Report } from "../xml/report.js";
import { atValue, type CheckContext } from "./context.js";
import { KeyFlow, type KeyRead, type KeyUse, rootKey, type SubtreeCall } from "./key-flow.js";

/** What the program that runs a tree gives it. */
export interface Supplied {
  readonly keys: readonly string[];
  readonly enums: readonly string[];
}

/** Warns of keys that are read and never written, and of text passed to a subtree where a key was meant. */
export function warnOfKeys(mainTree: string | undefined, supplied: Supplied, context: CheckContext): void {
  const { document, types, report } = context;
  const flow = new KeyFlow(document.trees, types, new Set(supplied.enums));
  const main = mainTree === undefined ? undefined : flow.useOf(mainTree);
  // Without a main tree, the keys of a top tree may well come from a caller in another file.
  if (mainTree === undefined) for (const id of document.trees.keys()) flow.useOf(id);

  if (main !== undefined && mainTree !== undefined) {
    const ports = document.trees.get(mainTree)?.ports.map(({ name }) => name) ?? [];
    for (const key of [...supplied.keys, ...ports, ...[...main.writes].map(rootKey)]) main.writes.add(key);
    for (const [key, read] of main.reads) {
      // A reference with stray braces or spaces has a warning of its own.
      if (/^\s|\s$|^\{.*\}$/.test(key)) continue;
      const unwritten = missingKey(rootKey(key), (each) => main.writes.has(each));
      if (unwritten !== undefined && report.wantsWarnings) warnOfRootKey(unwritten, read, main, report);
    }
    const existing = new Set([...supplied.keys, ...ports, ...[...main.creates].map(rootKey)]);
    for (const [key, assignment] of main.assigns) {
      if (!existing.has(rootKey(key))) warnOfAssignment(rootKey(key), assignment, report);
    }
  }
  for (const caller of flow.uses.values()) {
    for (const call of caller.calls) {
      if (!report.wantsWarnings) return;
      warnOfPrivateKeys(call, caller, report);
      if (caller.format === 4) warnOfBareKeys(call, caller, report);
    }
  }
}

/** Undefined if the key, or one that holds it, gets a value. Otherwise the outermost: `order` for `order.to`. */
function missingKey(key: string, getsValue: (key: string) => boolean): string | undefined {
  const keys = withContainers(key);
  return keys.some(getsValue) ? undefined : keys.at(-1);
}

function warnOfRootKey(key: string, read: KeyRead, main: KeyUse, report: Report): void {
  const { node, attribute } = read;
  if (attribute && /\[|\.$/.test(key)) {
    const fix = "write {key.field}, {key[0]} or {key[other_key]}. Work out any other index in a Script first";
    report.warn(atValue(node, attribute), "bad-reference", `${quoted(key)} is not a field or an item`, fix);
    return;
  }
  const supply = `write it in the tree, or supply it with the parameter blackboard.${key.slice(0, 80)}, ~/run or ~/set_blackboard`;
  const fix = [explain(read, key) ?? didYouMean(key, main.writes), supply].filter(Boolean).join("\notherwise ");
  const message = `${attribute ? "" : `${node.id} reads `}the key ${quoted(key)}${attribute ? " is read" : ""}, and nothing in the tree writes it`;
  report.warn(attribute ? atValue(node, attribute) : node, "unwritten-key", message, fix);
}

function warnOfAssignment(key: string, { node, attribute }: KeyRead, report: Report): void {
  const message = `"=" needs the key ${quoted(key)} to exist, and nothing in the tree creates it`;
  const fix = 'write ":=", or supply the key when the tree runs';
  report.warn(attribute ? atValue(node, attribute) : node, "unwritten-key", message, fix);
}

/** The spellings that read a key without seeming to. */
function explain({ node, attribute, format }: KeyRead, missing: string): string | undefined {
  if (attribute === undefined) return undefined;
  if (
    attribute.value
      .split(/[-+*/]=/)
      .slice(0, -1)
      .some((left) => left.trimEnd().endsWith(missing))
  ) {
    return `give it a first value with ${missing.slice(0, 80)} := 0`;
  }
  const key = referencedKey(attribute.value, attribute.name, format);
  if (format === 3 && node.id === "SubTree" && key === undefined) {
    return `in version 3 a SubTree attribute names a key: to pass the text ${quoted(attribute.value)}, use SubTreePlus`;
  }
  if (attribute.name !== "output_key" || key === undefined) return undefined;
  return `to write to that key, drop the braces: output_key=${quoted(key)}`;
}

function warnOfPrivateKeys({ node, wiring, callee }: SubtreeCall, caller: KeyUse, report: Report): void {
  const isSupplied = (key: string): boolean =>
    key.startsWith("@") || wiring.parentKey(key) !== undefined || wiring.literals.has(key);
  for (const [key, assignment] of callee.assigns) {
    if (report.wantsWarnings && !isSupplied(key) && !callee.creates.has(key)) warnOfAssignment(key, assignment, report);
  }
  const unwritten = Array.from(callee.reads.keys(), (key) =>
    missingKey(key, (each) => isSupplied(each) || callee.writes.has(each)),
  );
  for (const key of new Set(unwritten)) {
    if (key === undefined || !report.wantsWarnings) continue;
    const message = `the tree ${quoted(node.calls ?? "")} reads the key ${quoted(key)}, which it never writes and is not given here`;
    const remap = caller.format === 3 && node.id === "SubTree" ? key : `{${key}}`;
    const near = nearestName(key, [...wiring.remapped.keys(), ...wiring.literals.keys()]);
    const fix = near === undefined ? `add ${key}=${quoted(remap)}` : `is ${quoted(near)} meant to be ${quoted(key)}?`;
    report.warn(node, "unwritten-key", message, fix);
  }
}

function warnOfBareKeys({ node, wiring }: SubtreeCall, caller: KeyUse, report: Report): void {
  for (const [name, text] of wiring.literals) {
    if (!report.wantsWarnings || !(caller.writes.has(text) || caller.reads.has(text))) continue;
    const attribute = attributeOf(node, name);
    if (attribute === undefined) continue;
    const message = `this passes the text ${quoted(text)}; only in version 3 would it pass the key of that name`;
    report.warn(
      atValue(node, attribute),
      "version-mismatch",
      message,
      `for the key, write ${name}=${quoted(`{${text}}`)}`,
    );
  }
}
