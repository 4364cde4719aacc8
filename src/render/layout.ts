import { type HierarchyPointNode, hierarchy, tree } from "d3-hierarchy";
import type { DrawnNode } from "./drawn-node.js";

/** One line of text in a box. A port has its name in `label`. */
export interface BoxLine {
  readonly role: "title" | "type" | "port" | "status";
  readonly label: string;
  readonly text: string;
  /** From the top of the box. */
  readonly baseline: number;
}

interface Content {
  readonly node: DrawnNode;
  readonly lines: readonly BoxLine[];
  readonly width: number;
  readonly height: number;
}

/** Where a node is drawn, in pixels from the top left. */
export interface Box extends Content {
  readonly x: number;
  readonly y: number;
  readonly parent: Box | undefined;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  /** Parents before children. */
  readonly boxes: readonly Box[];
}

export const FONT_SIZE = { title: 13, type: 11, port: 11, status: 12 } as const;
export const TEXT_INSET = 14;
export const COLUMN_GAP = 40;

/** Every common monospace font is about this wide, so boxes can be sized without measuring text. */
const CHARACTER_WIDTH_EM = 0.61;
const LINE_GAP = 4;
const PADDING = 8;
const MARGIN = 20;
const SIBLING_GAP = 10;
const COUSIN_GAP = 18;
const LONGEST_TEXT = 44;
const WIDE_CHARACTER = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\uff01-\uff60]/gu;

/** Lays a tree out from left to right, with children from top to bottom in the order that they are ticked. */
export function layoutTree(root: DrawnNode): Layout {
  const contents = hierarchy(contentOf(root), ({ node }) => node.children.map(contentOf));
  const placed = tree<Content>()
    .nodeSize([1, 1])
    .separation((a, b) => (a.data.height + b.data.height) / 2 + (a.parent === b.parent ? SIBLING_GAP : COUSIN_GAP))(
    contents,
  );

  const columnWidths: number[] = [];
  let top = Infinity;
  let bottom = -Infinity;
  placed.each(({ depth, x: middle, data }) => {
    columnWidths[depth] = Math.max(columnWidths[depth] ?? 0, data.width);
    top = Math.min(top, middle - data.height / 2);
    bottom = Math.max(bottom, middle + data.height / 2);
  });

  const boxes: Box[] = [];
  function place(point: HierarchyPointNode<Content>, x: number, parent: Box | undefined): void {
    const box = { ...point.data, x, y: Math.round(point.x - point.data.height / 2 - top + MARGIN), parent };
    boxes.push(box);
    for (const child of point.children ?? []) place(child, x + (columnWidths[point.depth] ?? 0) + COLUMN_GAP, box);
  }
  place(placed, MARGIN, undefined);

  const width = columnWidths.reduce((sum, column) => sum + column + COLUMN_GAP, 2 * MARGIN - COLUMN_GAP);
  return { width, height: Math.ceil(bottom - top + 2 * MARGIN), boxes };
}

function contentOf(node: DrawnNode): Content {
  const lines: BoxLine[] = [];
  let baseline = PADDING - LINE_GAP - 1;
  let widest = 0;
  function add(role: BoxLine["role"], fullLabel: string, fullText: string): void {
    const [label, text] = [shortened(fullLabel), shortened(fullText)];
    const line = label === "" ? text : `${label}=${text}`;
    baseline += FONT_SIZE[role] + LINE_GAP;
    widest = Math.max(widest, line.replace(WIDE_CHARACTER, "ww").length * FONT_SIZE[role] * CHARACTER_WIDTH_EM);
    lines.push({ role, label, text, baseline });
  }
  add("title", "", node.name);
  if (node.kind === "subtree") add("type", "", node.name === node.id ? "SubTree" : `SubTree ${node.id}`);
  else if (node.name !== node.id) add("type", "", node.id);
  for (const [port, text] of Object.entries(node.ports)) add("port", port, text === "" ? '""' : text);
  if (node.status !== undefined) add("status", "", node.status);
  return {
    node,
    lines,
    width: Math.ceil(widest) + 2 * TEXT_INSET,
    height: 2 * Math.ceil((baseline + PADDING + 2) / 2),
  };
}

function shortened(text: string): string {
  const characters = [
    ...text
      .slice(0, 10 * LONGEST_TEXT)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > LONGEST_TEXT ? `${characters.slice(0, LONGEST_TEXT - 1).join("")}…` : characters.join("");
}
