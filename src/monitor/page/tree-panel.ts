import type { NodeOutline } from "../../runtime/events.js";
import { byId, hasModifier, setText } from "./dom.js";
import type { Scene } from "./scene.js";
import { TreeDrawing } from "./tree-drawing.js";
import { type Area, Viewport } from "./viewport.js";

const NODES_AT_FIRST = 60;
/** More than this would stall the browser. Any other node can still be unfolded by hand, or found. */
const NODES_AT_MOST = 5000;
const ZOOM_STEP = 1.4;

/** The tree, with its folds, its search and the selected node. */
export class TreePanel {
  selected: NodeOutline | undefined;
  readonly #scene: Scene;
  readonly #onSelect: () => void;
  readonly #viewport = new Viewport(byId("viewport"), byId("drawing"), () => this.#follow(false));
  readonly #search = byId<HTMLInputElement>("search");
  #root: NodeOutline | undefined;
  #drawing: TreeDrawing | undefined;
  #folded = new Set<NodeOutline>();
  /** Unfolded only to show some node, and folded again when another is shown. */
  #peeked = new Set<NodeOutline>();
  #matches = new Set<NodeOutline>();
  #isFollowing = true;

  constructor(scene: Scene, onSelect: () => void) {
    this.#scene = scene;
    this.#onSelect = onSelect;
    const steer = (id: string, move: () => void): void =>
      byId(id).addEventListener("click", () => {
        this.#follow(false);
        move();
      });
    steer("zoom-in", () => this.#viewport.zoom(ZOOM_STEP));
    steer("zoom-out", () => this.#viewport.zoom(1 / ZOOM_STEP));
    steer("fit", () => this.#drawing && this.#viewport.fit(this.#drawing.area));
    steer("fold", () => this.#foldTo(0));
    steer("unfold", () => this.#foldTo(NODES_AT_MOST));
    byId("follow").addEventListener("click", () => {
      this.#follow(!this.#isFollowing);
      this.show();
    });
    byId("deselect").addEventListener("click", () => this.#select(undefined));
    this.#search.addEventListener("input", () => this.#goToMatch(0));
    this.#search.addEventListener("keydown", ({ key, shiftKey }) => {
      if (key === "Enter") this.#goToMatch(shiftKey ? -1 : 1);
    });
    byId("viewport").addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("click", ({ target }) => this.#onClick(target as Element));
    new ResizeObserver(() => this.#isFollowing && this.#frameAll()).observe(byId("viewport"));
  }

  show(): void {
    const root = this.#scene.tree?.root;
    if (root !== this.#root) {
      this.#root = root;
      this.selected = undefined;
      this.#findMatches();
      this.#foldTo(NODES_AT_FIRST);
    }
    if (this.#isFollowing) this.#showRunning();
    this.#paint();
  }

  /** Anything on the page that has a node's uid leads to that node. */
  #onClick(target: Element): void {
    const holder = target.closest<HTMLElement>("[data-uid]");
    const node = this.#scene.outlines.get(Number(holder?.dataset.uid));
    if (node === undefined) return;
    if (target.closest(".folder")) {
      this.#follow(false);
      this.#toggleFold(node);
    } else if (target.closest("#drawing")) {
      this.#select(node);
    } else {
      this.#goTo(node);
    }
  }

  /** The keys of a file tree. The first of them only chooses the root. */
  #onKey(event: KeyboardEvent): void {
    const shown = this.#drawing?.nodes ?? [];
    const node = this.selected;
    const index = shown.indexOf(node as NodeOutline);
    const isFolded = node !== undefined && this.#folded.has(node);
    const toggle = (): NodeOutline | undefined => {
      if (node?.children.length) this.#toggleFold(node);
      return node;
    };
    const moves: Readonly<Record<string, () => NodeOutline | undefined>> = {
      ArrowDown: () => shown[index + 1],
      ArrowUp: () => shown[index - 1],
      ArrowRight: () => (isFolded ? toggle() : node?.children[0]),
      ArrowLeft: () => (isFolded || !node?.children.length ? node && this.#scene.parents.get(node) : toggle()),
      Home: () => shown[0],
      End: () => shown.at(-1),
      Enter: toggle,
    };
    if (event.key === "Escape") this.#select(undefined);
    const move = moves[event.key];
    if (move === undefined || hasModifier(event)) return;
    event.preventDefault();
    const target = move() ?? node ?? this.#root;
    if (target) this.#goTo(target);
  }

  #follow(isOn: boolean): void {
    this.#isFollowing = isOn;
    byId("follow").setAttribute("aria-pressed", String(isOn));
  }

  #select(node: NodeOutline | undefined): void {
    this.selected = node;
    byId("viewport").setAttribute("aria-activedescendant", node ? `node-${node.uid}` : "");
    this.#paint();
    this.#onSelect();
  }

  #goTo(node: NodeOutline): void {
    this.#follow(false);
    this.#reveal(node);
    this.#select(node);
  }

  #findMatches(): NodeOutline[] {
    const wanted = this.#search.value.trim().toLowerCase();
    const isMatch = ({ name, id, ports }: NodeOutline): boolean =>
      [name, id, ...Object.values(ports)].some((text) => text.toLowerCase().includes(wanted));
    const matches = wanted === "" ? [] : [...this.#scene.outlines.values()].filter(isMatch);
    this.#matches = new Set(matches);
    setText(byId("matches"), wanted === "" ? "" : `${matches.length} found`);
    return matches;
  }

  /** A step of 0 goes to the first match. */
  #goToMatch(step: number): void {
    const matches = this.#findMatches();
    const current = step === 0 ? 0 : matches.indexOf(this.selected as NodeOutline);
    const match = matches.at((current + step) % matches.length);
    if (match) {
      setText(byId("matches"), `${matches.indexOf(match) + 1} of ${matches.length}`);
      this.#goTo(match);
    } else {
      this.#select(undefined);
    }
  }

  /** The first running leaf, or else the node to blame for the run's ending. */
  #showRunning(): void {
    const scene = this.#scene;
    const nodes = [...scene.outlines.values()];
    const node =
      nodes.find((node) => node.children.length === 0 && scene.standing(node) === "running") ??
      nodes.find(({ uid }) => scene.nodes.get(uid)?.isCause);
    if (node) this.#reveal(node);
  }

  #reveal(node: NodeOutline): void {
    const ancestors = this.#scene.ancestors(node);
    if (ancestors.some((ancestor) => this.#folded.has(ancestor))) {
      for (const peeked of this.#peeked) this.#folded.add(peeked);
      this.#peeked = new Set(ancestors.filter((ancestor) => this.#folded.delete(ancestor)));
      this.#redraw();
    }
    this.#viewport.bringIntoView(this.#drawing?.areaOf(node) as Area);
  }

  #toggleFold(node: NodeOutline): void {
    const before = this.#drawing?.areaOf(node) as Area;
    this.#peeked.clear();
    if (!this.#folded.delete(node)) this.#folded.add(node);
    this.#redraw();
    this.#viewport.hold(before, this.#drawing?.areaOf(node) as Area);
  }

  /** Shows the root's children, and as many whole levels below them as hold at most this many nodes. */
  #foldTo(limit: number): void {
    if (this.#root === undefined) return;
    this.#folded = new Set([...this.#scene.outlines.values()].filter(({ children }) => children.length > 0));
    this.#peeked.clear();
    let level = [this.#root];
    for (let count = 1; level.length > 0; count += level.length) {
      const below = level.flatMap(({ children }) => children);
      if (count + below.length > (count === 1 ? NODES_AT_MOST : limit)) break;
      for (const node of level) this.#folded.delete(node);
      level = below;
    }
    this.#redraw();
    this.#frameAll();
  }

  /** The whole tree if it can be read at that size, and else its root or what is running. */
  #frameAll(): void {
    if (this.#root === undefined || this.#drawing === undefined) return;
    this.#viewport.fit(this.#drawing.area);
    this.#reveal(this.#root);
    if (this.#isFollowing) this.#showRunning();
  }

  #redraw(): void {
    this.#drawing = new TreeDrawing(byId("drawing"), this.#scene, this.#root as NodeOutline, this.#folded);
    this.#paint();
  }

  #paint(): void {
    this.#drawing?.paint(this.selected, this.#matches);
  }
}
