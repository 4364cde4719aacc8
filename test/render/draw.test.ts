import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { inspectSpec } from "../../src/check/load-spec.js";
import { drawSvg } from "../../src/render/draw-svg.js";
import { drawText } from "../../src/render/draw-text.js";
import type { DrawnNode } from "../../src/render/drawn-node.js";
import { expandSpec } from "../../src/render/expand-spec.js";
import { layoutTree } from "../../src/render/layout.js";
import { parseXml, type XmlElement } from "../../src/xml/parse-xml.js";
import { Report } from "../../src/xml/report.js";
import { documentOf, tree } from "../check/support.js";

function drawn(body: string, rest = "") {
  const { spec, types } = inspectSpec(documentOf(body, rest), {});
  const main = spec?.trees.get("Main");
  if (!spec || !main) throw new Error("the tree does not load");
  return expandSpec(spec, main, (id, format) => types.find(id, format)?.kind);
}

const SAMPLE = drawn(
  '<Fallback name="go"><SubTree ID="Sub" x="{a}"/><Mine><Beep hz="1" _skipIf="a &lt;\n 1"/></Mine></Fallback>',
  tree("Sub", "<AlwaysFailure/>"),
);

it("draws a tree as text, with subtrees in place", () => {
  expect(drawText(SAMPLE).split("\n")).toEqual([
    'Fallback "go"',
    '├─ SubTree Sub  x="{a}"',
    "│  └─ AlwaysFailure",
    "└─ Mine",
    '   └─ Beep  hz="1" _skipIf="a < 1"',
  ]);
});

describe("the SVG", () => {
  it("numbers nodes in document order, and tells their kinds", () => {
    const groups = [...drawSvg(SAMPLE).matchAll(/class="node (\w+)" data-uid="(\d+)"/g)];
    expect(groups.map(([, kind, uid]) => `${uid} ${kind}`)).toEqual([
      "1 control",
      "2 subtree",
      "3 action",
      "4 decorator",
      "5 action",
    ]);
  });

  it("keeps a user's text as text", () => {
    const text = "&quot;><script>alert(1)</script>&amp;&#27;&#xFFFF;";
    const svg = drawSvg(drawn(`<Action ID="${text}" name="x${text}" port="${text}"/>`));
    const tags = (element: XmlElement): string[] => [element.name, ...element.children.flatMap(tags)];
    const root = parseXml({ file: "", text: svg.replaceAll("\ufffd", "?") }, new Report({ warnings: false }));
    expect(new Set(tags(root))).toEqual(new Set(["svg", "rect", "g", "title", "text", "tspan"]));
    expect(svg).toContain("&quot;&gt;&lt;script&gt;alert(1)&lt;/script&gt;&amp;");
    expect(svg.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\uffff]/u);
  });
});

it("lays out any tree inside the picture, with no two boxes touching and children in order", () => {
  const nodes = (depth: number): fc.Arbitrary<DrawnNode> =>
    fc.record({
      uid: fc.nat(),
      id: fc.string(),
      name: fc.string({ maxLength: 80 }),
      kind: fc.constantFrom("action", "subtree"),
      ports: fc.dictionary(fc.string(), fc.string(), { maxKeys: 8 }),
      children: depth === 0 ? fc.constant([]) : fc.array(nodes(depth - 1), { maxLength: 4 }),
    });
  const isTidy = (root: DrawnNode) => {
    const { width, height, boxes } = layoutTree(root);
    return boxes.every(
      (a, index) =>
        a.x > 0 &&
        a.y > 0 &&
        a.x + a.width < width &&
        a.y + a.height < height &&
        boxes
          .slice(index + 1)
          .every((b) => (a.x === b.x ? a.y + a.height < b.y : a.x + a.width < b.x || b.x + b.width < a.x)),
    );
  };
  fc.assert(fc.property(nodes(3), isTidy), { seed: 3, numRuns: 100 });
});
