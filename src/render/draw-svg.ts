import type { NodeKind } from "../engine/manifest.js";
import type { DrawnNode } from "./drawn-node.js";
import { escapeXml } from "./escape-xml.js";
import { type Box, type BoxLine, COLUMN_GAP, FONT_SIZE, layoutTree, TEXT_INSET } from "./layout.js";

/** Outlines differ as well as colours, so that kinds can be told apart in print. */
const LOOKS: Readonly<Record<NodeKind, { fill: string; stroke: string; radius: number; dashes?: string }>> = {
  control: { fill: "#eaf1fd", stroke: "#3567b8", radius: 2 },
  decorator: { fill: "#f4eefc", stroke: "#7d55b5", radius: 2, dashes: "5 3" },
  action: { fill: "#ffffff", stroke: "#55606e", radius: 6 },
  condition: { fill: "#e9f7f5", stroke: "#1f8078", radius: 15 },
  subtree: { fill: "#eef0f3", stroke: "#2b323c", radius: 6, dashes: "2 2" },
};

const CORNER_RADIUS = 8;

/**
 * Draws a tree as a standalone SVG document. Colours are attributes, so a page's CSS can override them:
 * each node is `g.node[data-uid]` holding a `rect`, and the line that leads to it is `path.edge[data-uid]`.
 */
export function drawSvg(root: DrawnNode): string {
  const { width, height, boxes } = layoutTree(root);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"` +
      ` font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" role="img"` +
      ` aria-label="Behavior tree ${escapeXml(root.name)}">`,
    `<rect class="background" width="${width}" height="${height}" fill="#ffffff"/>`,
    '<g fill="none" stroke="#98a2b0" stroke-width="1.5">',
    ...boxes.flatMap((box) => (box.parent === undefined ? [] : [edge(box.parent, box)])),
    "</g>",
    ...boxes.map(nodeGroup),
    "</svg>",
    "",
  ].join("\n");
}

function edge(parent: Box, child: Box): string {
  const fromY = parent.y + parent.height / 2;
  const toY = child.y + child.height / 2;
  const trunkX = child.x - COLUMN_GAP / 2;
  const turnY = toY - Math.sign(toY - fromY) * Math.min(CORNER_RADIUS, Math.abs(toY - fromY));
  const path = `M${parent.x + parent.width} ${fromY}H${trunkX}V${turnY}Q${trunkX} ${toY} ${trunkX + CORNER_RADIUS} ${toY}`;
  return `<path class="edge" data-uid="${child.node.uid}" d="${path}H${child.x}"/>`;
}

function nodeGroup({ node, lines, x, y, width, height }: Box): string {
  const { fill, stroke, radius, dashes } = LOOKS[node.kind];
  const outline = `stroke="${stroke}" stroke-width="1.25"${dashes ? ` stroke-dasharray="${dashes}"` : ""}`;
  const ports = Object.entries(node.ports).map(([port, text]) => `${port}="${text}"`);
  const tooltip = [`${node.name} (${node.kind} ${node.id})`, ...ports].map(escapeXml).join("\n");
  return (
    `<g class="node ${node.kind}" data-uid="${node.uid}" transform="translate(${x} ${y})"><title>${tooltip}</title>` +
    `<rect width="${width}" height="${height}" rx="${radius}" fill="${node.fill ?? fill}" ${outline}/>` +
    `${lines.map((line) => textLine(line, stroke)).join("")}</g>`
  );
}

function textLine({ role, label, text, baseline }: BoxLine, accent: string): string {
  const start = `<text class="${role}" x="${TEXT_INSET}" y="${baseline}" font-size="${FONT_SIZE[role]}"`;
  if (role === "title") return `${start} font-weight="bold" fill="#1b2129">${escapeXml(text)}</text>`;
  if (role !== "port") return `${start} fill="${accent}">${escapeXml(text)}</text>`;
  const paint = /^\$?\{.*\}$/.test(text) ? 'class="key" fill="#a34d00"' : 'fill="#1b2129"';
  return `${start} fill="#667080">${escapeXml(label)}=<tspan ${paint}>${escapeXml(text)}</tspan></text>`;
}
