import { Blackboard } from "./blackboard.js";
import { referencedKey } from "./ports.js";
import type { BehaviorSpec, NodeSpec, TreeFormat } from "./tree-spec.js";
import { flagFromText, numberFromText } from "./values.js";

/** What a SubTree element says about the keys of the tree that it calls. */
export interface SubtreeWiring {
  /** The subtree uses its parent's blackboard itself. */
  readonly shared: boolean;
  /** Inner key to the parent's key. */
  readonly remapped: ReadonlyMap<string, string>;
  /** Inner key to the text that it starts with. */
  readonly literals: ReadonlyMap<string, string>;
  /** The parent's key that an inner key stands for, if any. */
  parentKey(key: string): string | undefined;
}

/** Reads the attributes of a SubTree or SubTreePlus element that is written in a tree of the given format. */
export function subtreeWiring(call: NodeSpec, format: TreeFormat, callee: BehaviorSpec): SubtreeWiring {
  const texts = new Map(call.attributes.map(({ name, value }) => [name, value]));
  const isOn = (name: string): boolean => flagFromText(texts.get(name) ?? "") === true;
  const takesBareKeys = format === 3 && call.id === "SubTree";
  const shared = takesBareKeys && isOn("__shared_blackboard");
  const autoremap = format === 4 ? isOn("_autoremap") : !takesBareKeys && isOn("__autoremap");
  texts.delete("name");
  if (format === 4 && !autoremap) {
    for (const { name, defaultText } of callee.ports) {
      if (!texts.has(name) && defaultText !== undefined) texts.set(name, defaultText);
    }
  }

  const remapped = new Map<string, string>();
  const literals = new Map<string, string>();
  for (const [name, text] of texts) {
    if (name.startsWith(format === 4 ? "_" : "__")) continue;
    // A lone `=` is a reference only on a port.
    const key = text === "=" ? undefined : referencedKey(text, name, format);
    if (takesBareKeys) remapped.set(name, text);
    else if (key !== undefined) remapped.set(name, key);
    else literals.set(name, text);
  }
  const passesThrough = (key: string): boolean =>
    shared || (autoremap && !literals.has(key) && (format === 3 || !key.startsWith("_")));
  return {
    shared,
    remapped,
    literals,
    parentKey: (key) => remapped.get(key) ?? (passesThrough(key) ? key : undefined),
  };
}

/** Makes the blackboard for one instance of a subtree. */
export function subtreeBlackboard(wiring: SubtreeWiring, format: TreeFormat, parent: Blackboard): Blackboard {
  if (wiring.shared) return parent;
  const blackboard = new Blackboard({ parent, parentKey: wiring.parentKey });
  for (const [key, text] of wiring.literals) {
    const number = format === 4 && text === text.trim() ? numberFromText(text) : undefined;
    const entry = blackboard.entry(key);
    entry.write(number ?? text, /[.e]/i.test(text));
    if (number !== undefined) entry.literal = text;
  }
  return blackboard;
}
