/** The BehaviorTree.CPP dialect that a file is written in. */
export type TreeFormat = 3 | 4;

/** One file of a tree document. Positions in it are offsets into `text`. */
export interface Source {
  readonly file: string;
  readonly text: string;
}

export interface AttributeSpec {
  readonly name: string;
  /** With XML entities decoded. */
  readonly value: string;
  readonly nameOffset: number;
  readonly valueOffset: number;
}

/** One element of a tree. `<Action ID="X">` and `<X>` both have the id `X`. */
export interface NodeSpec {
  readonly id: string;
  /** For `SubTree` and `SubTreePlus`: the ID of the tree that it calls. */
  readonly calls: string | undefined;
  /** Every attribute but `ID`, in document order. */
  readonly attributes: readonly AttributeSpec[];
  readonly children: readonly NodeSpec[];
  readonly source: Source;
  readonly offset: number;
}

/** A port that a `TreeNodesModel` lists for a subtree. */
export interface SubtreePortSpec {
  readonly name: string;
  readonly defaultText: string | undefined;
}

/** One `<BehaviorTree>`. */
export interface BehaviorSpec {
  readonly id: string;
  readonly format: TreeFormat;
  readonly root: NodeSpec;
  readonly ports: readonly SubtreePortSpec[];
}

/** A document and everything it includes, as plain data. */
export interface TreeSpec {
  readonly trees: ReadonlyMap<string, BehaviorSpec>;
  /** Undefined when the document has several trees and names none. */
  readonly mainTree: string | undefined;
}
