import { drawSvg } from "../../render/draw-svg.js";
import { type DrawnNode, descendants } from "../../render/drawn-node.js";
import { STANDING_SIGNS } from "../../render/standing.js";
import type { NodeOutline } from "../../runtime/events.js";
import { setText, svg } from "./dom.js";
import type { Scene } from "./scene.js";
import type { Area } from "./viewport.js";

const SHORT_STATUS = "? not recorded".length;
const LONG_STATUS = "● running, attempt 10 of 10".length;

interface Shape {
  readonly group: SVGGElement;
  readonly edge: SVGElement | undefined;
  readonly status: Element;
  readonly area: Area;
}

/** A node's standing in a sign and words, with its attempt or the code of its failure. */
export function describeStanding(scene: Scene, node: NodeOutline): string {
  const standing = scene.standing(node);
  const { attempt, failure, startS = 0 } = scene.nodes.get(node.uid) ?? {};
  const words = `${STANDING_SIGNS[standing]} ${standing}`;
  if (standing === "running" && attempt) return `${words}, ${attempt}`;
  // A parent's old reason says nothing of a failure that it only passes on.
  const isCurrent = failure && failure.code !== "FAILED" && (node.children.length === 0 || failure.atS >= startS);
  return standing === "failed" && isCurrent ? `${words}: ${failure.code}` : words;
}

/** The unfolded part of a tree as SVG. It is laid out once, and painted on every frame. */
export class TreeDrawing {
  readonly area: Area;
  readonly #scene: Scene;
  readonly #shapes = new Map<NodeOutline, Shape>();

  constructor(parent: Element, scene: Scene, root: NodeOutline, folded: ReadonlySet<NodeOutline>) {
    this.#scene = scene;
    const visible = (node: NodeOutline): DrawnNode => ({
      ...node,
      status: "-".repeat(statusLength(node)),
      children: folded.has(node) ? [] : node.children.map(visible),
    });
    // The one place where text is parsed as markup: drawSvg escapes all that comes from the tree.
    parent.innerHTML = drawSvg(visible(root));
    const picture = parent.firstElementChild as SVGSVGElement;
    picture.setAttribute("role", "group");
    this.area = { x: 0, y: 0, width: picture.width.baseVal.value, height: picture.height.baseVal.value };

    const edges = new Map([...picture.querySelectorAll<SVGElement>(".edge")].map((edge) => [edge.dataset.uid, edge]));
    for (const group of picture.querySelectorAll<SVGGElement>(".node")) {
      const node = scene.outlines.get(Number(group.dataset.uid)) as NodeOutline;
      const { e: x, f: y } = group.transform.baseVal.getItem(0).matrix;
      const box = group.querySelector("rect") as SVGRectElement;
      const area = { x, y, width: box.width.baseVal.value, height: box.height.baseVal.value };
      const status = group.querySelector(".status") as Element;
      this.#shapes.set(node, { group, edge: edges.get(group.dataset.uid), status, area });
      Object.assign(group, { id: `node-${node.uid}`, role: "treeitem", ariaLevel: scene.ancestors(node).length + 1 });
      if (node.children.length === 0) continue;
      group.ariaExpanded = String(!folded.has(node));
      group.append(folder(node, folded.has(node), area));
    }
  }

  /** Those that are drawn, in document order. */
  get nodes(): NodeOutline[] {
    return [...this.#shapes.keys()];
  }

  /** Undefined for a node that is folded away. */
  areaOf(node: NodeOutline): Area | undefined {
    return this.#shapes.get(node)?.area;
  }

  paint(selected: NodeOutline | undefined, matches: ReadonlySet<NodeOutline>): void {
    for (const [node, { group, edge, status }] of this.#shapes) {
      const standing = this.#scene.standing(node);
      if (group.dataset.tone !== standing) {
        for (const element of [group, edge]) element?.setAttribute("data-tone", standing);
        // Edges overlap, and the running one must be on top.
        if (standing === "running") edge?.parentNode?.append(edge);
      }
      const words = describeStanding(this.#scene, node);
      setText(status, fitted(words, statusLength(node)));
      if (node === selected) group.ariaLabel = `${node.name}: ${words}`;
      const { isFaded = false, isCause = false } = this.#scene.nodes.get(node.uid) ?? {};
      group.classList.toggle("earlier", isFaded);
      if (group.classList.contains("cause") !== isCause) markCause(group, isCause);
      group.classList.toggle("match", matches.has(node));
      group.classList.toggle("selected", node === selected);
    }
  }
}

/** Only these have attempts or a code of their own to show. */
function statusLength({ id, children }: NodeOutline): number {
  return children.length === 0 || /Retry|Recovery/.test(id) ? LONG_STATUS : SHORT_STATUS;
}

/** What does not fit goes first without the standing's word, and then without the detail. */
function fitted(text: string, length: number): string {
  const shorter = [text, text.replace(/ \w+[,:]/, "")].find((candidate) => candidate.length <= length);
  return shorter ?? text.replace(/[,:].*/s, "");
}

/** The handle on a parent's right edge. */
function folder(node: NodeOutline, isFolded: boolean, { width, height }: Area): SVGElement {
  const label = isFolded ? `+${descendants(node).length - 1}` : "−";
  const size = 10 + 6 * label.length;
  return svg(
    "g",
    { class: "folder", transform: `translate(${width + 8 - size} ${height / 2 - 8})` },
    svg("title", {}, isFolded ? "Unfold" : "Fold"),
    svg("rect", { width: size, height: 16, rx: 8 }),
    svg("text", { x: size / 2, y: 12 }, label),
  );
}

/** A tag on the top edge of the node that the run's cause names. */
function markCause(group: SVGGElement, isCause: boolean): void {
  group.classList.toggle("cause", isCause);
  group.querySelector(".tag")?.remove();
  if (!isCause) return;
  const parts = [svg("rect", { width: 46, height: 14, rx: 7 }), svg("text", { x: 23, y: 10.5 }, "cause")];
  group.append(svg("g", { class: "tag", transform: "translate(10 -8)" }, ...parts));
}
