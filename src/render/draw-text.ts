import { printable } from "../xml/diagnostic.js";
import type { DrawnNode } from "./drawn-node.js";

/** Draws a tree for a terminal, one node a line. No final newline. */
export function drawText(root: DrawnNode, label: (node: DrawnNode) => string = describe): string {
  const lines: string[] = [];
  function draw(node: DrawnNode, branch: string, indent: string): void {
    lines.push(branch + label(node));
    node.children.forEach((child, index) => {
      const last = index === node.children.length - 1;
      draw(child, indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "));
    });
  }
  draw(root, "", "");
  return lines.join("\n");
}

function describe({ id, name, kind, ports }: DrawnNode): string {
  const title = `${kind === "subtree" ? "SubTree " : ""}${id}${name === id ? "" : ` "${name}"`}`;
  const attributes = Object.entries(ports).map(([port, text]) => `${port}="${text.replace(/\s*\n\s*/g, " ")}"`);
  return printable([title, attributes.join(" ")].join("  ").trimEnd());
}
