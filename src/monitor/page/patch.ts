/**
 * Makes an element's children like these, and keeps those that it has, so that the focus, a selection and the place in
 * a scrolled list survive. A child is matched by its `data-key`, or else by its turn among those that have none.
 */
export function patch(parent: Element, children: readonly Node[]): void {
  const [old, wanted] = [byKey([...parent.childNodes]), byKey(children)];
  for (const [key, child] of old) if (!wanted.has(key)) parent.removeChild(child);
  let next: Node | null = parent.firstChild;
  for (const [key, child] of wanted) {
    const kept = old.get(key);
    if (kept) update(kept, child);
    if (kept === next) next = kept.nextSibling;
    else parent.insertBefore(kept ?? child, next);
  }
}

function byKey(nodes: readonly Node[]): Map<string, Node> {
  const keyed = new Map<string, Node>();
  const turns = new Map<string, number>();
  for (const node of nodes) {
    const key = `${node.nodeName} ${(node as HTMLElement).dataset?.key}`;
    const turn = turns.get(key) ?? 0;
    turns.set(key, turn + 1);
    keyed.set(`${turn} ${key}`, node);
  }
  return keyed;
}

function update(kept: Node, wanted: Node): void {
  if (kept.isEqualNode(wanted)) return;
  if (!(kept instanceof Element && wanted instanceof Element)) {
    kept.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of kept.getAttributeNames()) if (!wanted.hasAttribute(name)) kept.removeAttribute(name);
  for (const { name, value } of wanted.attributes) {
    // The page's policy forbids a style that is set as an attribute.
    if (name === "style") (kept as HTMLElement).style.cssText = value;
    else kept.setAttribute(name, value);
  }
  patch(kept, [...wanted.childNodes]);
}
