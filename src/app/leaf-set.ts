import type { LeafDefinition } from "../nodes/define-leaf.js";
import type { Diagnostic, Finding } from "../xml/diagnostic.js";

/** What one leaf file or plugin gave. */
export interface LeafSet {
  readonly leaves: readonly LeafDefinition[];
  readonly diagnostics: readonly Diagnostic[];
  /** Places a finding where the leaf with this ID is defined. */
  locate(id: string, finding: Finding): Diagnostic;
}

export function unreadable(file: string, error: unknown): LeafSet {
  const locate = (_: string, finding: Finding): Diagnostic => ({ file, line: 1, column: 1, ...finding });
  const finding = { severity: "error", code: "unreadable", message: (error as Error).message } as const;
  return { leaves: [], diagnostics: [locate("", finding)], locate };
}

/** The leaves of all the sets, with an error wherever an ID is defined a second time. */
export function mergeLeafSets(sets: readonly LeafSet[]): Omit<LeafSet, "locate"> {
  const owners = new Map<string, { readonly leaf: LeafDefinition; readonly set: LeafSet }>();
  const diagnostics = sets.flatMap((set) => set.diagnostics);
  for (const set of sets) {
    for (const leaf of set.leaves) {
      const first = owners.get(leaf.id) ?? { leaf, set };
      owners.set(leaf.id, first);
      // One plugin may pass on another's leaf.
      if (first.leaf === leaf) continue;
      const finding = { severity: "error", code: "duplicate-id", message: `${leaf.id} is defined twice` } as const;
      const { file, line } = first.set.locate(leaf.id, finding);
      diagnostics.push(set.locate(leaf.id, { ...finding, fix: `rename it, or remove the one at ${file}:${line}` }));
    }
  }
  return { leaves: Array.from(owners.values(), ({ leaf }) => leaf), diagnostics };
}
