import { indexKeys, withContainers } from "../engine/fields.js";
import type { NodeModel } from "../engine/manifest.js";
import { type Port, portKey } from "../engine/ports.js";
import { analyseScript } from "../engine/script/analyse.js";
import { type SubtreeWiring, subtreeWiring } from "../engine/subtree-scope.js";
import type { AttributeSpec, BehaviorSpec, NodeSpec, TreeFormat, TreeSpec } from "../engine/tree-spec.js";
import { attributeOf } from "../xml/parse-xml.js";
import { HOOKS } from "./check-attributes.js";
import { WORD_OPERATORS } from "./check-script.js";
import { NodeTypes, portOf } from "./node-types.js";

/** The first place where a key is read. There is no attribute for a port's default or an implied read. */
export interface KeyRead {
  readonly node: NodeSpec;
  readonly attribute: AttributeSpec | undefined;
  readonly format: TreeFormat;
}

export interface SubtreeCall {
  readonly node: NodeSpec;
  readonly wiring: SubtreeWiring;
  readonly callee: KeyUse;
}

/** What a tree does to its own blackboard, and with `@` to the root's, its subtrees' remapped keys included. */
export interface KeyUse {
  readonly format: TreeFormat;
  readonly reads: Map<string, KeyRead>;
  /** Every key that may be written: a reference on a port of unknown direction counts. */
  readonly writes: Set<string>;
  /** Keys that a script assigns with `=`, which must exist already. */
  readonly assigns: Map<string, KeyRead>;
  /** Keys that come to exist, through `:=` or by being named in a port. */
  readonly creates: Set<string>;
  readonly calls: SubtreeCall[];
}

/** The keys of the root blackboard that a tree reads, through any depth of subtrees. The spec must have been checked. */
export function keysRead(spec: TreeSpec, treeId: string, models: readonly NodeModel[]): ReadonlySet<string> {
  const use = new KeyFlow(spec.trees, new NodeTypes(models), new Set()).useOf(treeId);
  return new Set([...(use?.reads.keys() ?? [])].map(rootKey).flatMap(withContainers));
}

/** In the main tree, `@key` and `key` are the same. */
export function rootKey(key: string): string {
  return key.startsWith("@") ? key.slice(1) : key;
}

/** Works out each tree's use of keys once, however often the tree is called. */
export class KeyFlow {
  readonly uses = new Map<string, KeyUse>();
  readonly #trees: TreeSpec["trees"];
  readonly #types: NodeTypes;
  readonly #enums: ReadonlySet<string>;
  readonly #defaultReferences = new Map<NodeModel, [string, Port][]>();

  constructor(trees: TreeSpec["trees"], types: NodeTypes, enums: ReadonlySet<string>) {
    this.#trees = trees;
    this.#types = types;
    this.#enums = enums;
  }

  useOf(treeId: string): KeyUse | undefined {
    const tree = this.#trees.get(treeId);
    if (tree === undefined || this.uses.has(treeId)) return this.uses.get(treeId);
    const use: KeyUse = {
      format: tree.format,
      reads: new Map(),
      writes: new Set(),
      assigns: new Map(),
      creates: new Set(),
      calls: [],
    };
    this.uses.set(treeId, use);
    this.#visit(tree.root, use);
    return use;
  }

  #visit(node: NodeSpec, use: KeyUse): void {
    const model = this.#types.find(node.id, use.format);
    const callee = node.calls === undefined ? undefined : this.#trees.get(node.calls);
    for (const attribute of node.attributes) {
      const { name, value } = attribute;
      const read = { node, attribute, format: use.format };
      if (HOOKS.has(name)) this.#script(value, read, use);
      else if (name.startsWith("_") || name === "name" || callee !== undefined) continue;
      else this.#port(name, portOf(model, name), value, read, use);
    }
    if (callee !== undefined) this.#call(node, callee, use);
    else if (model !== undefined) this.#implied(node, model, use);
    for (const child of node.children) this.#visit(child, use);
  }

  /** What a node uses without an attribute to show it. */
  #implied(node: NodeSpec, model: NodeModel, use: KeyUse): void {
    const read = { node, attribute: undefined, format: use.format };
    for (const key of model.impliedReads ?? []) addRead(use, key, read);
    let defaults = this.#defaultReferences.get(model);
    if (defaults === undefined) {
      defaults = Object.entries(model.ports).filter(([, { defaultText }]) => /[{=]/.test(defaultText ?? ""));
      this.#defaultReferences.set(model, defaults);
    }
    for (const [name, port] of defaults) {
      if (attributeOf(node, name) === undefined) this.#port(name, port, port.defaultText ?? "", read, use);
    }
  }

  #port(name: string, port: Port | undefined, text: string, read: KeyRead, use: KeyUse): void {
    if (port?.ignored !== undefined) return;
    const reference = portKey(text, name, port, use.format);
    if (reference === undefined && port?.role === "script") this.#script(text, read, use);
    const key = reference ?? (port?.role === "key" ? text : undefined);
    if (!key) return;
    const direction = port?.role === "key" ? keyDirection(port, reference) : (port?.direction ?? "output");
    if (direction !== "output") addRead(use, key, read);
    if (direction !== "input") use.writes.add(key);
    use.creates.add(key);
  }

  #script(text: string, read: KeyRead, use: KeyUse): void {
    const analysis = analyseScript(text);
    if (!analysis.ok) return;
    for (const key of analysis.reads) if (!this.#enums.has(key) && !WORD_OPERATORS.has(key)) addRead(use, key, read);
    // `+=` and its kin are left out: they cannot give a key its first value.
    for (const key of [...analysis.creates, ...analysis.assigns]) use.writes.add(key);
    for (const key of analysis.creates) use.creates.add(key);
    for (const key of analysis.assigns) if (!use.assigns.has(key)) use.assigns.set(key, read);
  }

  #call(node: NodeSpec, tree: BehaviorSpec, use: KeyUse): void {
    const callee = this.useOf(tree.id);
    if (callee === undefined || callee === use) return;
    const wiring = subtreeWiring(node, use.format, tree);
    const attributes = new Map(node.attributes.map((attribute) => [attribute.name, attribute]));
    const outerKey = (key: string): string | undefined => (key.startsWith("@") ? key : wiring.parentKey(key));
    /** What the caller must supply for a key: with `order="{job}"`, that is `job` for `order.to`. */
    const innerKey = (key: string): string =>
      withContainers(key).find((each) => wiring.remapped.has(each) || wiring.literals.has(each)) ?? key;
    use.calls.push({ node, wiring, callee });
    for (const [readKey, read] of callee.reads) {
      const key = innerKey(readKey);
      const outer = outerKey(key);
      const remapping = { node, attribute: attributes.get(key), format: use.format };
      if (outer !== undefined) addRead(use, outer, wiring.remapped.has(key) ? remapping : read);
    }
    for (const [key, assignment] of callee.assigns) {
      const outer = outerKey(key);
      if (outer !== undefined && !use.assigns.has(outer)) use.assigns.set(outer, assignment);
    }
    for (const kind of ["writes", "creates"] as const) {
      for (const key of callee[kind]) {
        const outer = outerKey(key);
        if (outer !== undefined) use[kind].add(outer);
      }
    }
  }
}

/** `output_key="k"` only writes k, and `output_key="{k}"` only reads it, to learn which key to write. */
function keyDirection(port: Port, reference: string | undefined): Port["direction"] {
  return reference !== undefined || port.direction === "input" ? "input" : "output";
}

function addRead(use: KeyUse, key: string, read: KeyRead): void {
  for (const each of [key, ...indexKeys(key)]) if (!use.reads.has(each)) use.reads.set(each, read);
}
